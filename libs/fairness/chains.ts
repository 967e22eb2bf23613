// Whether a question about a chain could call a right reply wrong.

import type { KnownRelation } from "../english/wording/lexicon.ts";
import { isPartOfCity, placeLevel } from "../english/wording/places.ts";
import type { Form } from "../english/wording/wording.ts";
import { Ask, LiteralKind } from "../proto/halluhunter/common/v1/record_pb.ts";
import { Fairness } from "../proto/halluhunter/common/v1/settings_pb.ts";
import { type ChainTruth, type Hop, Time } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import { isClosed, isRefutable, leadsOn, type Skip } from "./facts.ts";

/** A relation that pairs its subjects and objects off one to one, over this many facts, is taken to do so always. */
const FACTS_TO_IDENTIFY = 30;
const NEARLY_NEVER = 0.01;

/** A chain that is to become a question, with what the graph knows of it. */
export interface Candidate {
  truth: ChainTruth;
  /** One for each hop. */
  entries: KnownRelation[];
  ask: Ask;
  fairness: Fairness;
  /** How many surely false answers the question needs. */
  wrongAnswers: number;
  /** Whether the chain must allow a false answer even so. */
  refutable?: boolean;
}

function identifies(hop: Hop, entry: KnownRelation): boolean {
  if (hop.identifying !== undefined) return hop.identifying;
  const oneToOne =
    hop.severalSubjects <= NEARLY_NEVER && hop.severalObjects <= NEARLY_NEVER && hop.facts >= FACTS_TO_IDENTIFY;
  return entry.identifying
    ? hop.severalSubjects <= NEARLY_NEVER
    : oneToOne && !entry.values && !entry.changes && hop.complete;
}

/** Whether the answer depends on a time that the question cannot state. */
function isUnsettled({ time, hops, nodes, trueAnswers }: ChainTruth, entries: KnownRelation[], ask: Ask): boolean {
  if (time === Time.OUTRANKED || (hops.length > 1 && time !== Time.UNSPECIFIED)) return true;
  if (entries.slice(0, -1).some((entry, i) => entry.values === "successive" && !hops[i]!.complete)) return true;
  if (nodes.at(-1)!.literal?.kind !== LiteralKind.QUANTITY) return false;
  // The past tense does not help with a figure: a town has had every population up to its present one.
  if (time === Time.DATED) return ask === Ask.OBJECT && trueAnswers > 1;
  const last = hops.at(-1)!;
  return (
    time === Time.PAST ||
    (!last.complete && (last.values > 1 || Boolean(entries.at(-1)!.changes) || last.severalObjects > 0.3))
  );
}

/** Vienna's countries include Austria-Hungary, but "Is Vienna in Austria-Hungary?" deserves a No. */
function isOfOtherTimes({ time, hops, nodes }: ChainTruth, entries: KnownRelation[]): boolean {
  const bygone = (hop: Hop, i: number): boolean =>
    Boolean(entries[i]!.present) && !hop.complete && (hop.values > 1 || (nodes[i + 1]!.ended && !nodes[i]!.ended));
  return time === Time.UNSPECIFIED && hops.some(bygone);
}

const isUnsuited = ({ hops, nodes }: ChainTruth, entries: KnownRelation[]): boolean =>
  entries.some(({ notOf }, i) => notOf && !hops[i]!.complete && nodes[i]!.types.some((type) => notOf.test(type)));

/** Whether a broader or narrower place would answer "Where" as well, as New York City does for Brooklyn. */
function hasOtherLevels(
  { hops, nodes, wrongAnswers, fromExtract }: ChainTruth,
  { object, worded }: KnownRelation,
  isOpen: boolean,
): boolean {
  if (worded || hops.at(-1)!.complete || !object?.startsWith("Where ")) return false;
  const place = nodes.at(-1)!;
  if (!fromExtract) return isOpen && isPartOfCity(place);
  // Sources disagree on the district, too: one gives the hospital's, and another the home's.
  return isOpen ? !placeLevel(place) : [place, ...wrongAnswers].some(isPartOfCity);
}

function mayHaveOtherAnswers(
  { hops, time }: ChainTruth,
  entries: KnownRelation[],
  ask: Ask,
  fairness: Fairness,
): boolean {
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

/** Why no question of this form would be fair, as far as the graph can tell. */
export function unfairness(candidate: Candidate, form: Form): Skip | undefined {
  const { truth, entries, ask, fairness, wrongAnswers: needed, refutable } = candidate;
  const wary = fairness !== Fairness.LENIENT;
  if (truth.hasShortcut) return "can be answered without every hop";
  if (wary && isUnsuited(truth, entries)) return "relation does not suit its subject";
  if (isUnsettled(truth, entries, ask) || (wary && isOfOtherTimes(truth, entries))) return "changes with time";
  const unwanted = truth.hops.find(({ skip }, i) => skip && !entries[i]!.worded);
  if (unwanted) return unwanted.skip as Skip;
  if (!truth.hops.slice(0, -1).every((hop, i) => leadsOn(hop, entries[i]!, fairness))) return "unsure middle step";
  if (wary && truth.hops.some(({ values, complete }, i) => entries[i]!.mainly && values > 1 && !complete))
    return "several answers";
  if (form === "open") {
    if (truth.trueAnswers > 1) return "several answers";
    if (mayHaveOtherAnswers(truth, entries, ask, fairness)) return "may have other answers";
  }
  if (wary && hasOtherLevels(truth, entries.at(-1)!, form === "open")) return "answer could be broader or narrower";
  if (needed === 0 && !refutable) return undefined;
  if (!isRefutable(truth.hops.at(-1)!, fairness)) return "nothing is surely false";
  if (truth.wrongAnswers.length < needed) return "too few wrong answers";
  return wary && truth.dominates ? "answer dominates its relation" : undefined;
}
