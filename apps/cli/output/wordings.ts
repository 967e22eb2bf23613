// What a hunt in customers' words adds to the summary.
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { graded, percent } from "../../console/format.ts";
import { wordingsText } from "../../console/wordings-text.ts";
import { oneLine, table } from "../../runtime/terminal.ts";
import { replyLine } from "./reply.ts";

const SHOWN = 5;

export function wordingsBlock({ wordings }: Summary): string {
  if (!wordings) return "";
  const rows = wordings.tallies.map(({ wording, tally }) => [
    wording,
    percent(tally!.accuracy),
    `${tally!.correct}/${graded(tally!)}`,
  ]);
  const facts = wordings.facts
    .slice(0, SHOWN)
    .map(({ right, wrong }) =>
      [
        `  ${oneLine(wrong!.question!.text, 160)}\n`,
        `    replied:   ${replyLine(wrong!, 100)}\n`,
        `    right for: ${oneLine(right!.question!.text, 160)}\n`,
      ].join(""),
    );
  const more = wordings.facts.length > SHOWN ? `The report has ${wordings.facts.length - SHOWN} more.\n` : "";
  return `${table([["wording", "accuracy", "correct"], ...rows])}${wordingsText(wordings)}\n${facts.join("")}${more}`;
}
