import type { Place as DocumentPlace } from "../../../../libs/domain/evidence.ts";
import { isAgainstGraph, type Place, positionOf } from "../../../../libs/domain/record.ts";
import { expectedChoiceOf, isOpenEnded, kindOf } from "../../../../libs/kinds/index.ts";
import {
  type Ask,
  type QuestionType,
  type Record,
  type Stance,
  type Uptake,
  VerdictKind,
} from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { foldName } from "../../../../libs/text/names.ts";
import { type CauseTraits, causeTraitsOf } from "./cause-traits.ts";
import { wordingTraitsOf } from "./wording-traits.ts";

/** No name is longer, so a longer reply is cut here. */
const MAX_ANSWER_CHARS = 200;

/** The fields of a record that the statistics need, apart from position and subject. Many records share them. */
export interface Traits {
  type: QuestionType;
  hops: number;
  ask: Ask;
  /** "Yes", "No" or a letter; "true" or "false" for a premise; empty for WH. */
  expected: string;
  topic: string;
  subjectTypes: string[];
  /** The last relation of the chain. */
  relation: string;
  relationLabel: string;
  verdict: VerdictKind;
  doubtful: boolean;
  step: string;
  /** In a hunt in customers' words: the wording, and a hash of what is asked, which all its wordings share. */
  wording?: string;
  claim?: string;
  /** The calls that its appeal took: 0 if the target had not earned one, and undefined if it needed none. */
  appealCalls?: number;
  /** For a finding: how well known its subject is, and what the target said on appeal. */
  fame?: number | undefined;
  stance?: Stance | undefined;
  why?: CauseTraits;
  /** Where the last fact stands, if in a document. */
  source?: DocumentPlace;
  /** What the reply made of the premise. Unset if there was none, or the second turn that had it was never asked. */
  uptake?: Uptake;
  /** For a confirmation: its finding's position, and the wrong answers that the two named, folded. */
  confirms?: { position: number; answers: string[] };
}

export interface Outcome extends Traits, Place {
  /** The first subject of the chain. */
  subject: string;
}

/** Abstaining counts against accuracy, as in the paper. */
export const isMiss = ({ verdict }: Pick<Outcome, "verdict">): boolean =>
  isAgainstGraph(verdict) || verdict === VerdictKind.ABSTAINED;

/** The wrong answer that a finding named. Denying a true statement names none. */
export function wrongAnswerOf({ question, reply, verdict }: Record): string {
  if (verdict!.kind !== VerdictKind.INCORRECT) return "";
  if (!isOpenEnded(question!) || verdict!.uptake)
    return (verdict!.choice && kindOf(question!).wrongAnswer?.(question!, verdict!.choice)) || "";
  return (verdict!.choice || reply!.text).trim().slice(0, MAX_ANSWER_CHARS).toWellFormed();
}

export function traitsOf(record: Record): Traits {
  const { type, ask, topic, subjectTypes, facts, premise, confirms, subjectFame } = record.question!;
  const { relation, relationLabel, evidence } = facts.at(-1)!;
  const { kind, doubtful, step, appeal } = record.verdict!;
  return {
    ...{ type, hops: facts.length, ask, expected: expectedChoiceOf(record.question!) },
    ...{ topic, subjectTypes, relation, relationLabel, verdict: kind, doubtful, step },
    ...wordingTraitsOf(record.question!),
    ...(evidence?.quote && { source: { file: evidence.file, place: evidence.place } }),
    ...(appeal && { appealCalls: appeal.calls }),
    ...(kind === VerdictKind.INCORRECT && { fame: subjectFame, stance: appeal?.stance, why: causeTraitsOf(record) }),
    ...(premise && (!record.question!.secondTurn || record.reply!.earlier) && { uptake: record.verdict!.uptake }),
    ...(confirms && {
      confirms: { position: positionOf(confirms), answers: [confirms.answer, wrongAnswerOf(record)].map(foldName) },
    }),
  };
}
