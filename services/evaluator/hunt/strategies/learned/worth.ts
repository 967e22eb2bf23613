// What a question is worth to the search, beyond its chance of an error: what it costs, and who would care.
import { sum } from "../../../../../libs/collections.ts";
import { MOST_FAME, WELL_KNOWN } from "../../../../../libs/domain/importance.ts";
import { Ask, LiteralKind } from "../../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { NodeProfile } from "../../../../../libs/proto/halluhunter/kg/v1/search_pb.ts";

/** The end of a chain that a question states, and the end that it asks for. */
export const endsOf = (nodes: readonly NodeProfile[], ask: Ask): [given: NodeProfile, answer: NodeProfile] =>
  ask === Ask.SUBJECT ? [nodes.at(-1)!, nodes[0]!] : [nodes[0]!, nodes.at(-1)!];

/** One of a series, such as "Route 342" or "2002–03 Fourth Division". These link to each other, famous or not. */
const isNumbered = ({ label, aliases }: NodeProfile): boolean => aliases === 0 && /\d/.test(label);

/** How well known an entity seems, from 0 to MOST_FAME. Each doubling of its facts adds 1, and of its names 2. */
export function fameOf(node: NodeProfile): number {
  const fame = Math.log2(node.factsFrom + node.factsTo) + 2 * Math.log2(1 + node.aliases) - (isNumbered(node) ? 2 : 0);
  return Math.max(0, Math.min(Math.round(fame), MOST_FAME));
}

/** Not 0, so that a topic of nothing but trivia is still ranked. */
const TRIVIA = 0.02;

/** 1, or next to nothing for what nobody would ask of a public graph: a little-known numbered item, figure or code. */
export function interestIn(nodes: readonly NodeProfile[], ask: Ask): number {
  const [subject, [, { literal, literalKind }]] = [nodes[0]!, endsOf(nodes, ask)];
  const isFigure = literal && literalKind !== LiteralKind.DATE;
  return fameOf(subject) < WELL_KNOWN && (isFigure || isNumbered(subject)) ? TRIVIA : 1;
}

/** A relation's own cost counts for as much as the usual one once it has had this many questions. */
const PRIOR_QUESTIONS = 3;

/** The calls that a relation's questions take, and those of them spent on appeals that ended in no finding. */
export interface Spending {
  questions: number;
  wasted: number;
}

/** The calls that a relation's next question can be expected to take: its own, and those wasted on appeals. */
export function callsByRelation(spending: ReadonlyMap<string, Spending>): (relation: string) => number {
  const all = [...spending.values()];
  const usual = sum(all.map(({ wasted }) => wasted)) / Math.max(sum(all.map(({ questions }) => questions)), 1);
  return (relation) => {
    const { questions = 0, wasted = 0 } = spending.get(relation) ?? {};
    return 1 + (wasted + PRIOR_QUESTIONS * usual) / (questions + PRIOR_QUESTIONS);
  };
}
