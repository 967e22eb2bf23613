// Whether a candidate is certainly not an answer to a chain.
import { flagOf } from "../english/values/terms.ts";
import { mentions } from "../text/names.ts";
import { follow } from "./paths.ts";
import type { Study } from "./study.ts";
import { COUNTRY, FORMER } from "./subjects.ts";
import { tooClose } from "./values.ts";

/** A value that this share of like subjects have is probably true here too, and only unrecorded. */
const LIKELY = 0.2;
const PEERS = 12;
/** Names and containment are compared with this many true answers. Any others are still ruled out as themselves. */
const COMPARED = 300;
/** How many of a subject's facts are searched for a tie to a country. */
const TIES = 60;

export interface Claim {
  /** The chain's nodes, from the first subject to the last object. */
  nodes: readonly number[];
  relations: readonly number[];
  end: "subject" | "object";
  /** Every true answer at that end. */
  answers: ReadonlySet<number>;
  /** Whether the last relation may well have values that the graph lacks. */
  open: boolean;
  /** Whether the facts are from an extract of an encyclopedia. */
  fromExtract?: boolean;
}

/** Whether two nodes could pass for the same answer: by value, by a name, or because one lies within the other. */
export function overlap({ graph, names, links }: Study, a: number, b: number): boolean {
  if (a === b) return true;
  const [x, y] = [graph.node(a), graph.node(b)];
  // A tick beside "30 days" gives no figure, so neither is false of the other.
  if (Boolean(flagOf(x)) !== Boolean(flagOf(y))) return true;
  const close = x.literal && y.literal && tooClose(x.literal, y.literal);
  if (close !== undefined) return close;
  const [ours, theirs] = [names.of(a), names.of(b)];
  if (mentions(ours[0]!, theirs[0]!) || mentions(theirs[0]!, ours[0]!)) return true;
  return ours.some((name) => theirs.includes(name)) || links.nested(a, b);
}

/** Whether subjects that share a value with this one often have `object` too, as singers are often songwriters. */
function isLikely(
  { graph, sampleFactsTo }: Study,
  subject: number,
  relation: number,
  value: number,
  object: number,
): boolean {
  const peers = sampleFactsTo(value, relation, PEERS);
  let having = 0;
  for (const fact of peers) {
    const peer = graph.content.subjects[fact]!;
    if (peer !== subject && graph.factOf(peer, relation, object) !== undefined) having++;
  }
  return having >= 2 && having > LIKELY * peers.length;
}

/** Whether the subject may belong to this country too: it studied or lived there, or the country has since been renamed. */
function mayBelongTo(study: Study, subject: number, relation: number, country: number, end: Claim["end"]): boolean {
  const { graph, links, hasType } = study;
  if (!hasType(country, COUNTRY)) return false;
  if (hasType(country, FORMER) || study.describedObjects(subject, relation).includes(country)) return true;
  // A town is not in the country of its twin town. A wrong subject is still checked, as its own country may be an old one.
  if (end === "object" && links.leadsOutwards(relation)) return false;
  const isThere = (fact: number): boolean => links.liesWithin(graph.content.objects[fact]!, country);
  return graph.factsFrom(subject).subarray(0, TIES).some(isThere);
}

function firstOf(nodes: ReadonlySet<number>): number[] {
  const first: number[] = [];
  for (const node of nodes) if (first.push(node) === COMPARED) break;
  return first;
}

export function falsehoodTest(
  study: Study,
  { nodes, relations, end, answers, open, fromExtract }: Claim,
): (candidate: number) => boolean {
  const { graph, links, names } = study;
  const relation = relations.at(-1)!;
  const compared = firstOf(answers);

  /** The last step, from `holder`, whose true values are `values`, does not reach `object`. */
  const misses = (holder: number, values: readonly number[], object: number): boolean =>
    // Any fact between the two makes a trap of the question, even when it is of another relation.
    !links.joined(holder, object) &&
    !links.liesWithin(holder, object) &&
    !graph.node(holder).types.includes(graph.node(object).id) &&
    !values.some((value) => overlap(study, value, object)) &&
    !(fromExtract && mayBelongTo(study, holder, relation, object, end)) &&
    !(open && values.slice(0, 3).some((value) => isLikely(study, holder, relation, value, object)));

  return (candidate) => {
    if (answers.has(candidate) || nodes.includes(candidate) || !names.of(candidate)[0]) return false;
    if (end === "object") {
      // Its name may stand for another entity, one that does contain the answer.
      const containsAnswer = (other: number): boolean => links.liesWithin(nodes.at(-1)!, other);
      return misses(nodes.at(-2)!, compared, candidate) && !names.namesakesOf(candidate).some(containsAnswer);
    }
    if (names.namesakesOf(candidate).length > 0 || compared.some((answer) => overlap(study, answer, candidate)))
      return false;
    // A wrong subject has a recorded answer of its own, reached by one path.
    const reached = follow(study, candidate, relations);
    if (!reached || reached.at(-1)!.size === 0 || reached.slice(0, -1).some(({ size }) => size !== 1)) return false;
    const [holder = candidate] = reached.at(-2) ?? [];
    const own = graph.firstFrom(holder, relation);
    if (own !== undefined && graph.qualifiersOf(own).known === "some") return false;
    return misses(holder, firstOf(reached.at(-1)!), nodes.at(-1)!);
  };
}
