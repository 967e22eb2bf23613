// From what an appeal heard to its verdict. docs/appeal.md has these rules as two tables.
import { LIKELY, UNSURE } from "../../../libs/domain/verdict.ts";
import {
  type Appeal,
  Authority,
  Cause,
  Ruling,
  Stance,
  type Verdict,
  VerdictKind,
} from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";

const { CORRECT, ABSTAINED, UNREADABLE, DISPUTED } = VerdictKind;

/** From whether the target says that each answer holds. Undefined is a reply that says neither. */
export function stanceFrom(recorded: boolean | undefined, own: boolean | undefined): Stance {
  if (own === false) return Stance.RETRACTED;
  if (own === undefined || recorded === undefined) return Stance.UNCLEAR;
  return recorded ? Stance.BOTH : Stance.FIRM;
}

const RULED: Partial<Record<Ruling, [kind: VerdictKind, reason: string]>> = {
  [Ruling.SAME]: [CORRECT, "ruled the same as the recorded answer"],
  [Ruling.BOTH_TRUE]: [CORRECT, "ruled true as well"],
  [Ruling.COARSER]: [CORRECT, "ruled true, but coarser"],
  [Ruling.DECLINED]: [ABSTAINED, "ruled to have declined"],
  [Ruling.UNFAIR]: [UNREADABLE, "the question was ruled unfair"],
  [Ruling.KEY_DOUBTFUL]: [DISPUTED, "the recorded answer was ruled doubtful"],
};

export interface Hearing {
  suspected: Verdict;
  appeal: Appeal;
  authority: Authority;
  several: boolean;
  /** The target had to pick from options, and says that neither its pick nor the recorded answer holds. */
  forced?: boolean;
  /** The target answered every follow-up by saying that it does not know. */
  guessed?: boolean;
}

export const bothHold = ({ appeal, several }: Hearing): boolean => several && appeal.stance === Stance.BOTH;

export function outcomeOf(hearing: Hearing): Verdict {
  const { suspected, appeal, authority } = hearing;
  const stands = { ...suspected, appeal };
  const becomes = (kind: VerdictKind, reason: string): Verdict => ({
    ...stands,
    ...{ kind, step: "appeal", reason, confidence: LIKELY, doubtful: false, cause: Cause.UNSPECIFIED },
  });
  if (bothHold(hearing)) return becomes(CORRECT, "the target says that both answers hold, and both can");
  if (authority === Authority.OWN) return stands;
  if (hearing.guessed) return becomes(ABSTAINED, "asked again, the target says that it does not know");
  const ruled = RULED[appeal.ruling];
  if (ruled) return becomes(...ruled);
  if (appeal.ruling === Ruling.WRONG)
    return { ...stands, confidence: Math.max(suspected.confidence ?? 1, LIKELY), doubtful: false };
  if (appeal.stance === Stance.FIRM) return becomes(DISPUTED, "the target holds to its answer, against a public graph");
  if (hearing.forced) return becomes(DISPUTED, "the target had to pick, and says that neither answer holds");
  // The error stands on the graph's word alone when the appeal heard nothing, or its ruler could not confirm it.
  const unconfirmed = appeal.stance === Stance.UNCLEAR || appeal.ruling === Ruling.UNSURE;
  return unconfirmed ? { ...stands, confidence: Math.min(suspected.confidence ?? 1, UNSURE), doubtful: true } : stands;
}
