import type { Comparison } from "../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import {
  changeSentence,
  leftOutSentences,
  OUTCOME_TITLES,
  outcomeSentence,
  sideRows,
} from "../../console/compare/wording.ts";
import { expectedText } from "../../console/format.ts";
import { oneLine, table } from "../../runtime/terminal.ts";
import { replyLine } from "./reply.ts";

const EXAMPLES = 5;

export function comparisonText(comparison: Comparison): string {
  const { outcome, difference, caveats, broke } = comparison;
  const rows = sideRows(comparison).map((row) => row.map((cell) => oneLine(cell, 40)));
  const examples = broke
    .slice(0, EXAMPLES)
    .flatMap(({ b }) => [
      `  ${oneLine(b!.question!.text, 110)}`,
      `    B replied "${replyLine(b!, 50)}"; expected "${oneLine(expectedText(b!.question!), 50)}"`,
    ]);
  const paragraphs = [
    [table([["", "A", "B"], ...rows]).trimEnd()],
    examples.length > 0 ? ["What broke:", ...examples] : [],
    [...caveats, ...leftOutSentences(comparison)].map((sentence) => oneLine(sentence, 600)),
    [changeSentence(difference!), ...(outcome ? [`${OUTCOME_TITLES[outcome]}. ${outcomeSentence(comparison)}`] : [])],
  ];
  return `${paragraphs.flatMap((lines) => lines.join("\n") || []).join("\n\n")}\n`;
}
