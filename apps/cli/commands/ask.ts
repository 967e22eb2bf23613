// Asks one finding of a stored hunt again.

import { recordJson } from "../../../libs/domain/record-json.ts";
import { verdictKinds } from "../../../libs/domain/words.ts";
import { invalid, quote } from "../../../libs/errors.ts";
import { type Record, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { resumedCommand } from "../../runtime/hunts/start.ts";
import { READING } from "../../runtime/results/gate.ts";
import { withHuntApi } from "../../runtime/saved-command.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { jsonLines, oneLine, print } from "../../runtime/terminal.ts";
import { EXIT } from "../exit.ts";
import { findingText } from "../output/summary.ts";

const OUTCOMES: Partial<{ [Kind in VerdictKind]: [string, number] }> = {
  [VerdictKind.CORRECT]: ["The reply is right", EXIT.done],
  [VerdictKind.INCORRECT]: ["The reply is wrong", EXIT.gateFailed],
  [VerdictKind.ABSTAINED]: ["The target declined to answer", EXIT.couldNotMeasure],
};

const verdictOf = ({ verdict }: Record): string => verdictKinds.word(verdict!.kind);

export function ask(settings: Resolved, huntId: string, place: string): Promise<number> {
  const [, round, slot] = /^(\d{1,9})\/(\d{1,9})$/.exec(place) ?? [];
  if (!round) throw invalid(`${quote(place)} names no record. Give its round and slot, as in 0/17.`);
  return withHuntApi(settings, resumedCommand(settings, huntId), async (api) => {
    const request = { huntId, round: Number(round), slot: Number(slot) };
    const { before, record } = await api.rejudging.askAgain(request, READING);
    const { verdict, reply } = record!;
    const why = oneLine(reply!.error || verdict!.reason, 300);
    const [outcome, code] = OUTCOMES[verdict!.kind] ?? [`The reply could not be graded (${why})`, EXIT.couldNotMeasure];
    await print(
      settings.json
        ? jsonLines([recordJson(record!)])
        : `${outcome}. In the hunt, the verdict was ${verdictOf(before!)}.\n${findingText(record!)}`,
    );
    return code;
  });
}
