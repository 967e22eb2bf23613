import type { JSX } from "preact";
import { asks } from "../../../libs/domain/words.ts";
import type { RelationTally, Summary, Tally } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { graded, interval, number, percent, topicRows } from "../format.ts";

interface AccuracyRow {
  name: string;
  tally: Tally;
  nested?: boolean;
  errors?: number;
}

function AccuracyTable({ heading, rows }: { heading: string; rows: AccuracyRow[] }): JSX.Element {
  return (
    <table>
      <thead>
        <tr>
          <th>{heading}</th>
          <th class="number">Accuracy</th>
          <th style="width: 25%" />
          <th class="number">95% interval</th>
          <th class="number">Correct</th>
          {rows[0]?.errors !== undefined && <th class="number">Errors in all rounds</th>}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, tally, nested, errors }) => (
          <tr>
            <td style={nested ? "padding-left: 1.5em" : undefined}>{name}</td>
            <td class="number">{percent(tally.accuracy)}</td>
            <td>
              <meter value={tally.accuracy ?? 0} aria-label="Accuracy" />
            </td>
            <td class="number">{interval(tally)}</td>
            <td class="number">{`${number(tally.correct)} of ${number(graded(tally))}`}</td>
            {errors !== undefined && <td class="number">{number(errors)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Topics({ summary }: { summary: Summary }): JSX.Element {
  const rows = topicRows(summary).map(({ row, nested }) => ({
    name: row.name,
    tally: row.firstRound!,
    nested,
    errors: row.total!.incorrect,
  }));
  return (
    <section>
      <h2>{summary.domains.length > 0 ? "Accuracy by domain and topic" : "Accuracy by topic"}</h2>
      <p class="soft">In round 0, whose questions are random.</p>
      <AccuracyTable heading="Topic" rows={rows} />
    </section>
  );
}

export function WeakestRelations({ relations }: { relations: RelationTally[] }): JSX.Element {
  return (
    <section>
      <h2>Weakest relations</h2>
      <p class="soft">
        Over all rounds, ranked by the upper end of the 95% interval, so that one unlucky question does not lead.
      </p>
      <AccuracyTable heading="Relation" rows={relations.map(({ label, tally }) => ({ name: label, tally: tally! }))} />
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
