import type { QuestionJson } from "../../../libs/domain/question.ts";
import { amount, number } from "../../console/format.ts";
import type { Settings } from "../../runtime/settings/options/index.ts";
import { oneLine, table } from "../../runtime/terminal.ts";

export interface Figures {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Null with no price. */
  cost: number | null;
  costAtMaxTokens: number | null;
}

export interface HuntEstimate extends Figures {
  target: string;
  model: string;
  purposes: (Figures & { purpose: string; target: string; model: string })[];
}

/** What `hunt --dry-run --json` prints. */
export interface Estimate extends Figures {
  rounds: number;
  /** In each round. */
  questions: number;
  hunts: HuntEstimate[];
  samples: QuestionJson[];
}

const row = (label: string, { calls, inputTokens, outputTokens, cost }: Figures): string[] => [
  ...[oneLine(label, 60), number(calls), number(inputTokens), number(outputTokens)],
  cost === null ? "no price" : amount(cost),
];

function overBudget({ calls, inputTokens, outputTokens, cost }: Figures, settings: Settings): boolean {
  const needs = { "budget-calls": calls, "budget-tokens": inputTokens + outputTokens, "budget-cost": cost ?? 0 };
  return Object.entries(needs).some(([option, need]) => need > (settings[option as keyof typeof needs] ?? need));
}

export function estimateText(estimate: Estimate, settings: Settings): string {
  const { rounds, questions, hunts, samples, costAtMaxTokens } = estimate;
  const shown = samples.map(({ prompt, secondTurn, expected }) =>
    [...prompt.split("\n"), ...(secondTurn ? [`Then: ${secondTurn}`] : []), `Expected: ${expected}`]
      .map((line) => `  ${oneLine(line, 300)}\n`)
      .join(""),
  );
  const parts = hunts.flatMap(({ purposes }) => purposes);
  const rows = parts.map((part) =>
    row(part.purpose === "target" ? `${part.target} (${part.model})` : `+ ${part.purpose}: ${part.target}`, part),
  );
  const notes = [
    "Tokens are estimated from the text, for a model that does not reason.",
    costAtMaxTokens !== null && `If every reply ran to max-tokens, the cost would be ${amount(costAtMaxTokens)}.`,
    parts.some(({ purpose }) => purpose === "judge") && "The judge's calls are the most that it could make.",
    parts.some(({ purpose }) => purpose === "second-turn") &&
      "A second turn follows only a right answer, so there may be fewer.",
    parts.some(({ purpose }) => purpose === "appeal") &&
      "Only suspected errors are appealed, so those calls are the most there could be: as if every reply were wrong.",
    parts.some(({ cost }) => cost === null) && "A target gets a price from input-price and output-price.",
    ...hunts.map(
      (hunt) =>
        overBudget(hunt, settings) &&
        `The hunt of ${hunt.target} ${overBudget(hunt.purposes[0]!, settings) ? "would" : "could"} spend its budget and pause.`,
    ),
    "No model was called.",
  ];
  return [
    "Sample questions:\n",
    ...shown,
    `Up to ${rounds} round${rounds === 1 ? "" : "s"} of ${number(questions)} questions:\n`,
    table([
      ["", "calls", "tokens in", "tokens out", "cost"],
      ...rows,
      ...(rows.length > 1 ? [row("all", estimate)] : []),
    ]),
    `${notes.filter(Boolean).join("\n")}\n`,
  ].join("\n");
}
