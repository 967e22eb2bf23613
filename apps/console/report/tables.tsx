import type { JSX } from "preact";
import { asks } from "../../../libs/domain/words.ts";
import type { RelationTally, Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { graded, interval, number, percent } from "../format.ts";

export function WeakestRelations({ relations }: { relations: RelationTally[] }): JSX.Element {
  return (
    <section>
      <h2>Weakest relations</h2>
      <p class="soft">
        Over all rounds, ranked by the upper end of the 95% interval, so that one unlucky question does not lead.
      </p>
      <table>
        <thead>
          <tr>
            <th>Relation</th>
            <th class="number">Accuracy</th>
            <th style="width: 25%" />
            <th class="number">95% interval</th>
            <th class="number">Correct</th>
          </tr>
        </thead>
        <tbody>
          {relations.map(({ label, tally }) => (
            <tr>
              <td>{label}</td>
              <td class="number">{percent(tally!.accuracy)}</td>
              <td>
                <meter value={tally!.accuracy ?? 0} aria-label="Accuracy" />
              </td>
              <td class="number">{interval(tally!)}</td>
              <td class="number">{`${number(tally!.correct)} of ${number(graded(tally!))}`}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function Method({ summary: { hunt, skipped, usage } }: { summary: Summary }): JSX.Element {
  const { settings, sentenceModel, targetModel } = hunt!.manifest!;
  const { graph, topics, strategy, paper, hops, ask, seed, judge } = settings!;
  const constants = `e = ${paper!.explore}, a = ${paper!.lowAccuracy}${paper!.lowAccuracyPercentile ? " as a percentile" : ""}, k = ${paper!.similar}`;
  const passedOver = Object.entries(skipped).map(([reason, count]) => `${reason}: ${number(count)}`);
  const rows = {
    Target: targetModel,
    Graph: graph,
    Topics: topics.join(" · ") || "the whole graph",
    Questions: `hops: ${hops.join(", ")} · asking for the ${ask.map(asks.word).join(" or the ")} · seed ${seed}`,
    Strategy: strategy === "paper" ? `paper (Algorithm 1; ${constants})` : strategy,
    Judge: `${judge!.method} (${sentenceModel}, threshold ${judge!.threshold})`,
    "Passed over as unfair": passedOver.join(" · ") || "none",
    Calls: usage && `${number(usage.calls)}, and ${number(usage.interruptedCalls)} interrupted and repeated`,
    Tokens: usage?.inputTokens ? `${number(usage.inputTokens)} in, ${number(usage.outputTokens)} out` : undefined,
    "Audit chain head": hunt!.auditHead,
  };
  return (
    <section>
      <h2>How it was measured</h2>
      <dl>
        {Object.entries(rows)
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </>
          ))}
      </dl>
    </section>
  );
}
