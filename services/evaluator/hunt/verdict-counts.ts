// Verdicts are counted when they are stored, so a redelivered one counts once.
import { questionTypes, verdictKinds } from "../../../libs/domain/words.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { count } from "../../../libs/telemetry/metrics.ts";
import { type HuntRow, manifestOf } from "./store/hunts.ts";

/** Creates a target's series at 0, so that Prometheus's rate() sees their first increase. */
export function startCountingVerdicts(target: string): void {
  for (const type of questionTypes.values.map(questionTypes.word)) {
    for (const verdict of verdictKinds.values.map(verdictKinds.word))
      count("verdicts_total", { target, type, verdict }, 0);
  }
}

export function countVerdicts(hunt: Pick<HuntRow, "manifest">, stored: Record[]): void {
  const { target } = manifestOf(hunt).settings!;
  for (const { question, verdict } of stored) {
    const labels = { target, type: questionTypes.word(question!.type), verdict: verdictKinds.word(verdict!.kind) };
    count("verdicts_total", labels);
  }
}
