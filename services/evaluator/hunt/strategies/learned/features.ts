// The features of a chain for the error model, and their priors.

import type { Ask, Fact, QuestionType } from "../../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { ChainProfile, NodeProfile } from "../../../../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import { foldName } from "../../../../../libs/text/names.ts";
import type { Prior } from "./regression.ts";
import { endsOf } from "./worth.ts";

/** A chain as a question of some kind, with what the graph shows of it. */
export interface Profiled {
  facts: readonly Fact[];
  type: QuestionType;
  ask: Ask;
  profile: ChainProfile;
  /** From the first subject to the last object. */
  nodes: NodeProfile[];
}

const belief = (deviation: number, mean = 0): Prior => ({ mean, variance: deviation ** 2 });

/**
 * In log odds of an error. The means say that rare entities, unusual answers and exact values are less well known. On a
 * strong model, whose errors are too few to learn much from, they decide most of the ranking.
 */
export const FAMILIES = {
  base: belief(2),
  kind: belief(1),
  expected: belief(2),
  relation: belief(1.3),
  relationWord: belief(0.5),
  relationAsKind: belief(0.4),
  step: belief(0.5),
  given: belief(0.5),
  answer: belief(0.7),
  relationAndAnswer: belief(0.5),
  middle: belief(0.5),
  givenType: belief(0.4),
  answerType: belief(0.4),
  tie: belief(0.7),
  word: belief(0.25),
  name: belief(0.2),
  fame: belief(0.2, -0.1),
  givenFame: belief(0.2, -0.3),
  exact: belief(0.5, 0.8),
  usualAnswer: belief(0.2, -0.2),
  size: belief(0.1),
  slopeInRelation: belief(0.1),
} satisfies Record<string, Prior>;

export type Family = keyof typeof FAMILIES;
export type AddFeature = (family: Family, name: string | number, value?: number) => void;

const WORDS = 6;

/** A set's members share one unit of variance, so that a large set does not drown the other features. */
function addSet(add: AddFeature, family: Family, members: readonly (string | number)[]): void {
  for (const member of members) add(family, member, 1 / Math.sqrt(members.length));
}

const wordsOf = (label: string): string[] => foldName(label).split(" ", WORDS);

/**
 * The expected answer is not among these, and neither is the wording of the answer: the search must not learn what a
 * target says when it guesses, or which answers the judge finds hard to match.
 */
export function describe({ facts, type, ask, profile, nodes }: Profiled, add: AddFeature): void {
  const { relation } = facts.at(-1)!;
  const [given, answer] = endsOf(nodes, ask);
  const kind = `${type} ${ask} ${facts.length}`;
  add("base", "");
  add("kind", kind);
  add("relation", relation);
  addSet(add, "relationWord", wordsOf(profile.relationLabel));
  add("relationAsKind", `${kind} ${relation}`);
  for (const fact of facts.slice(0, -1)) add("step", fact.relation);

  add("given", given.number);
  add("answer", answer.number);
  add("relationAndAnswer", `${answer.number} ${relation}`);
  addSet(add, "givenType", given.types);
  addSet(add, "answerType", answer.types);
  addSet(add, "tie", given.ties);
  const words = wordsOf(given.label);
  addSet(add, "word", words);
  add("name", "words", Math.log(words.length) - 0.7);
  if (/[^ -~]/.test(given.label)) add("name", "not ASCII");
  if (/\d/.test(given.label)) add("name", "digits");
  if (answer.literal) add("name", "literal");
  if (answer.exact) add("exact", answer.literalKind);

  for (const [family, end, node] of [
    ["givenFame", "given", given],
    ["fame", "answer", answer],
  ] as const) {
    add(family, `${end} from`, Math.log1p(node.factsFrom) - 1);
    add(family, `${end} to`, Math.log1p(node.factsTo) - 1);
    add(family, `${end} aliases`, Math.log1p(node.aliases));
    add("fame", `${end} described`, Number(node.described));
  }
  for (const node of nodes.slice(1, -1)) {
    add("middle", node.number);
    add("fame", "middle", Math.log1p(node.factsFrom + node.factsTo) - 2);
  }

  const unusual = Math.log(profile.sameObject / profile.usualSameObject);
  add("usualAnswer", `${ask} in its relation`, unusual);
  add("usualAnswer", `${ask} of the relation`, Math.log(profile.usualSameObject) - 1);
  add("size", `${ask} share`, Math.log(profile.sameObject / profile.relationFacts) + 3);
  add("size", `${ask} values`, Math.log(profile.sameSubject));
  add("slopeInRelation", `answer ${relation}`, unusual);
  add("slopeInRelation", `given ${relation}`, Math.log(given.factsFrom + given.factsTo) - 1);
}
