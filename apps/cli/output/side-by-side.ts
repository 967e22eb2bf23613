import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { amount, duration, interval, percent } from "../../console/format.ts";
import { oneLine, table } from "../../runtime/terminal.ts";

/** The hunts of several targets, which share their round 0. */
export function sideBySide(summaries: Summary[]): string {
  const rows = summaries.map(({ hunt, rounds, usage }) => {
    const first = rounds[0]?.closed ? rounds[0].tally : undefined;
    return [
      oneLine(hunt!.manifest!.settings!.target, 40),
      ...(first ? [percent(first.accuracy), interval(first)] : ["–", "–"]),
      number(hunt!.findings),
      usage?.cost === undefined ? "–" : amount(usage.cost),
      usage?.latency ? duration(usage.latency.p50Ms) : "–",
    ];
  });
  return table([["target", "round 0", "95% interval", "errors found", "cost", "median latency"], ...rows]);
}
