import type { JSX } from "preact";
import { causeName } from "../../../libs/domain/causes.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Summary, Tally } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted, number } from "../../../libs/text/prose.ts";
import { ungraded } from "../format.ts";
import { leadOf } from "../lead.ts";

function Replies({ total }: { total: Tally }): JSX.Element {
  const { correct: right, incorrect: wrong, abstained: declined, disputed } = total;
  const parts = Object.entries({ wrong, disputed, declined, ungraded: ungraded(total), right }).filter(([, n]) => n);
  return (
    <div class="replies">
      <div class="shares" aria-hidden="true">
        {parts.map(([word, count]) => (
          <span class={`share-${word}`} style={{ flexGrow: count }} />
        ))}
      </div>
      {parts.map(([word, count]) => (
        <span>
          <span class={`swatch share-${word}`} />
          {`${number(count)} ${word}`}
        </span>
      ))}
    </div>
  );
}

interface Props {
  summary: Summary;
  gate?: GateResult | undefined;
  /** Whether each problem links to its findings further down. The console's address has no room for that. */
  linked?: boolean;
}

/** The first screen, for a reader who has never seen the product. */
export function LeadView({ summary, gate, linked }: Props): JSX.Element {
  const { tone, status, headline, sentences, problems, rest } = leadOf(summary, gate);
  return (
    <section class={`lead tone-${tone}`}>
      <div class="lead-status">{status}</div>
      <h2>{headline}</h2>
      <p>{sentences.join(" ")}</p>
      <Replies total={summary.afterReview?.total ?? summary.total!} />
      {problems.length > 0 && (
        <>
          <h3>What to fix first</h3>
          <ol>
            {problems.map(({ key, title, mend, findings }, i) => (
              <li key={key}>
                <div>
                  <b>{title}</b>
                  <p>{mend}</p>
                </div>
                <small>
                  <span class="cause">{causeName(key)}</span>
                  {linked ? (
                    <a href={`#problem-${i + 1}`}>{counted(findings, "wrong answer")}</a>
                  ) : (
                    counted(findings, "wrong answer")
                  )}
                </small>
              </li>
            ))}
          </ol>
          <small>{`“The target” is ${summary.hunt!.manifest!.targetModel}, the model or assistant under test. ${rest}`}</small>
        </>
      )}
    </section>
  );
}
