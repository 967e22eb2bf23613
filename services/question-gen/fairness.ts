// Whether a question about a chain could call a right reply wrong.
import { isClosed, isRefutable, leadsOn, type Skip } from "../../libs/domain/fairness.ts";
import { Ask, LiteralKind, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Fairness } from "../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { type ChainTruth, type Hop, Time } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import type { Entry } from "./wording/lexicon.ts";

/** A relation that pairs its subjects and objects off one to one, over this many facts, is taken to do so always. */
const FACTS_TO_IDENTIFY = 30;
const NEARLY_NEVER = 0.01;

export interface Order {
  type: QuestionType;
  ask: Ask;
  expected: string;
  topicName: string;
  /** Asks only where other answers are surely false, so a Yes only of a chain that could be a No. */
  refutable?: boolean;
}

export function wrongAnswersNeeded({ type, expected, refutable }: Order): number {
  if (type === QuestionType.YES_NO) return expected === "No" || refutable ? 1 : 0;
  return type === QuestionType.MC ? 3 : 0;
}

function identifies(hop: Hop, entry: Entry): boolean {
  if (hop.identifying !== undefined) return hop.identifying;
  const oneToOne =
    hop.severalSubjects <= NEARLY_NEVER && hop.severalObjects <= NEARLY_NEVER && hop.facts >= FACTS_TO_IDENTIFY;
  return entry.identifying
    ? hop.severalSubjects <= NEARLY_NEVER
    : oneToOne && !entry.values && !entry.changes && hop.complete;
}

function isUnsettled({ time, hops, nodes, trueAnswers }: ChainTruth, entries: Entry[], ask: Ask): boolean {
  if (time === Time.OUTRANKED || (hops.length > 1 && time !== Time.UNSPECIFIED)) return true;
  if (entries.slice(0, -1).some((entry, i) => entry.values === "successive" && !hops[i]!.complete)) return true;
  if (nodes.at(-1)!.literal?.kind !== LiteralKind.QUANTITY) return false;
  // No tense rescues a figure: a town has had every population up to its present one.
  if (time === Time.DATED) return ask === Ask.OBJECT && trueAnswers > 1;
  const last = hops.at(-1)!;
  return (
    time === Time.PAST ||
    (!last.complete && (last.values > 1 || Boolean(entries.at(-1)!.changes) || last.severalObjects > 0.3))
  );
}

/** Vienna's countries include Austria-Hungary, but "Is Vienna in Austria-Hungary?" deserves a No. */
function isOfOtherTimes({ time, hops, nodes }: ChainTruth, entries: Entry[]): boolean {
  const bygone = (hop: Hop, i: number): boolean =>
    Boolean(entries[i]!.present) && !hop.complete && (hop.values > 1 || (nodes[i + 1]!.ended && !nodes[i]!.ended));
  return time === Time.UNSPECIFIED && hops.some(bygone);
}

const isUnsuited = ({ hops, nodes }: ChainTruth, entries: Entry[]): boolean =>
  entries.some(({ notOf }, i) => notOf && !hops[i]!.complete && nodes[i]!.types.some((type) => notOf.test(type)));

function mayHaveOtherAnswers({ hops, time }: ChainTruth, entries: Entry[], ask: Ask, fairness: Fairness): boolean {
  if (fairness === Fairness.LENIENT) return ask === Ask.OBJECT && hops.some(({ lacksValues }) => lacksValues);
  if (ask === Ask.SUBJECT) return !hops.every((hop, i) => identifies(hop, entries[i]!));
  return hops.some((hop, i) => {
    const { changes, ...timeless } = entries[i]!;
    if (time === Time.PAST) return true;
    // The values of other years do not count against a dated one.
    if (time === Time.DATED && timeless.values === "successive") return hop.lacksValues;
    return !isClosed(hop, time === Time.DATED ? timeless : entries[i]!, fairness, "answer");
  });
}

/** Why no question of this kind would be fair, as far as the graph can tell. */
export function unfairness(order: Order, truth: ChainTruth, entries: Entry[], fairness: Fairness): Skip | undefined {
  const wary = fairness !== Fairness.LENIENT;
  if (wary && isUnsuited(truth, entries)) return "relation does not suit its subject";
  if (isUnsettled(truth, entries, order.ask) || (wary && isOfOtherTimes(truth, entries))) return "changes with time";
  if (!truth.hops.slice(0, -1).every((hop, i) => leadsOn(hop, entries[i]!, fairness))) return "unsure middle step";
  if (wary && truth.hops.some(({ values, complete }, i) => entries[i]!.mainly && values > 1 && !complete))
    return "several answers";
  if (order.type === QuestionType.WH) {
    if (truth.trueAnswers > 1) return "several answers";
    if (mayHaveOtherAnswers(truth, entries, order.ask, fairness)) return "may have other answers";
  }
  const needed = wrongAnswersNeeded(order);
  if (needed === 0 && !order.refutable) return undefined;
  if (!isRefutable(truth.hops.at(-1)!, entries.at(-1)!, fairness)) return "nothing is surely false";
  if (truth.wrongAnswers.length < needed) return "too few wrong answers";
  return wary && truth.dominates ? "answer dominates its relation" : undefined;
}
