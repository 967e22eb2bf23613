import type { JSX } from "preact";
import type { Limits } from "../../../../libs/domain/budget.ts";
import { counted, number } from "../../../../libs/text/prose.ts";
import { type Estimate, estimateNotes } from "../../../runtime/hunts/estimate.ts";
import { amount } from "../../format.ts";

const PURPOSES: Record<string, string> = {
  ...{ target: "Questions", "second-turn": "Second turns", judge: "Judge model", rewrite: "Rewording" },
  ...{ control: "Checks before appeals", appeal: "Appeals", ruling: "Rulings on appeals" },
};

export function Cost({ estimate, budget }: { estimate: Estimate; budget: Limits | undefined }): JSX.Element {
  const { rounds, questions, calls, cost, inputTokens, outputTokens, hunts, samples } = estimate;
  return (
    <>
      <p class="figures">
        <span>
          <b>{number(calls)}</b> calls at most
        </span>
        <span>
          <b>{cost === null ? "–" : amount(cost)}</b> {cost === null ? "no price is set" : "cost"}
        </span>
      </p>
      <p>
        Up to {counted(rounds, "round")} of {counted(questions, "question")}, and about{" "}
        {counted(inputTokens + outputTokens, "token")}.
      </p>
      <dl class="parts">
        {hunts[0]!.purposes.map((part) => (
          <div key={part.purpose}>
            <dt>{PURPOSES[part.purpose] ?? part.purpose}</dt>
            <dd>{counted(part.calls, "call")}</dd>
          </div>
        ))}
      </dl>
      {estimateNotes(estimate, budget).map((note) => (
        <small key={note}>{note}</small>
      ))}
      <details>
        <summary>What the target is sent</summary>
        {samples.map(({ prompt }) => (
          <pre key={prompt}>{prompt}</pre>
        ))}
      </details>
    </>
  );
}
