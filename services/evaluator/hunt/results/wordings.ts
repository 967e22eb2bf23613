// Facts that a target gets right in one wording and wrong in another.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { groupBy } from "../../../../libs/collections.ts";
import { REWRITTEN } from "../../../../libs/domain/wordings.ts";
import { WORDINGS } from "../../../../libs/english/wording/wording.ts";
import { VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { WordingsSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { isMiss, type Outcome } from "./outcome.ts";
import { tallyOf } from "./statistics.ts";

const MAX_LISTED = 100;

const isRight = ({ verdict }: Outcome): boolean => verdict === VerdictKind.CORRECT;
const isFinding = ({ verdict }: Outcome): boolean => verdict === VerdictKind.INCORRECT;
const placeOf = ({ round, slot }: Outcome) => ({ round, slot });

/** Undefined for a hunt that is not in customers' words. Its records hold only their places. */
export function compareWordings(outcomes: Outcome[]): MessageInitShape<typeof WordingsSchema> | undefined {
  const worded = outcomes.filter(({ wording }) => wording);
  if (worded.length === 0) return undefined;
  const graded = worded.filter((each) => each.claim && (isRight(each) || isMiss(each)));
  const compared = [...groupBy(graded, ({ claim }) => claim).values()].filter(({ length }) => length > 1);
  const split = compared.flatMap((own) => {
    const [right, wrong] = [own.find(isRight), own.find(isFinding) ?? own.find(isMiss)];
    return right && wrong ? { right, wrong } : [];
  });
  const byWording = groupBy(worded, ({ wording }) => wording);
  return {
    tallies: [...WORDINGS, REWRITTEN].flatMap((wording) =>
      byWording.has(wording) ? { wording, tally: tallyOf(byWording.get(wording)!) } : [],
    ),
    compared: compared.length,
    inconsistent: split.length,
    facts: split
      .sort((a, b) => Number(isFinding(b.wrong)) - Number(isFinding(a.wrong)))
      .slice(0, MAX_LISTED)
      .map(({ right, wrong }) => ({ right: placeOf(right), wrong: placeOf(wrong) })),
  };
}
