import { number } from "../../../libs/text/prose.ts";
import { amount } from "../../console/format.ts";
import { type Estimate, estimateNotes, type Figures } from "../../runtime/hunts/estimate.ts";
import { budgetOf } from "../../runtime/settings/budget.ts";
import type { Settings } from "../../runtime/settings/options/index.ts";
import { oneLine, table } from "../../runtime/terminal.ts";

const row = (label: string, { calls, inputTokens, outputTokens, cost }: Figures): string[] => [
  ...[oneLine(label, 60), number(calls), number(inputTokens), number(outputTokens)],
  cost === null ? "no price" : amount(cost),
];

export function estimateText(estimate: Estimate, settings: Settings): string {
  const { rounds, questions, hunts, samples } = estimate;
  const shown = samples.map(({ prompt, secondTurn, expected }) =>
    [...prompt.split("\n"), ...(secondTurn ? [`Then: ${secondTurn}`] : []), `Expected: ${expected}`]
      .map((line) => `  ${oneLine(line, 300)}\n`)
      .join(""),
  );
  const parts = hunts.flatMap(({ purposes }) => purposes);
  const rows = parts.map((part) =>
    row(part.purpose === "target" ? `${part.target} (${part.model})` : `+ ${part.purpose}: ${part.target}`, part),
  );
  const notes = [...estimateNotes(estimate, budgetOf(settings)), "No model was called."];
  return [
    "Sample questions:\n",
    ...shown,
    `Up to ${rounds} round${rounds === 1 ? "" : "s"} of ${number(questions)} questions:\n`,
    table([
      ["", "calls", "tokens in", "tokens out", "cost"],
      ...rows,
      ...(rows.length > 1 ? [row("all", estimate)] : []),
    ]),
    `${notes.join("\n")}\n`,
  ].join("\n");
}
