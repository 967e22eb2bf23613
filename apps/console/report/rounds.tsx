import type { JSX } from "preact";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { accuracyChart, coverageChart, heatMap } from "../charts.ts";
import { hopsName, interval, percent, signedPercent, ungraded } from "../format.ts";
import { BIAS_NOTE, TREND_NOTE, trendText } from "../wording.ts";
import { Chart } from "./chart.tsx";
import { Section, Table, Terms } from "./parts.tsx";

export function RoundCharts({ summary: { rounds, trends } }: { summary: Summary }): JSX.Element {
  const trend = trends.find(({ hops }) => hops === 0);
  return (
    <div class="halves">
      <Section
        title="Accuracy by round"
        note={`${BIAS_NOTE} The band is the 95% interval${trend ? ", the dashed line the regression" : ""}.`}
      >
        <Chart half draw={(document, width) => accuracyChart(document, width, rounds, trend)} />
      </Section>
      <Section
        title="Coverage by round"
        note="Of the entities not yet asked about, the share one fact away from one that was. Dashed: of all entities, the share asked about or that near."
      >
        <Chart half draw={(document, width) => coverageChart(document, width, rounds)} />
      </Section>
    </div>
  );
}

export function HeatMap({ summary: { rounds } }: { summary: Summary }): JSX.Element {
  return (
    <Section
      title="Accuracy by round and question type"
      note="Stronger colour is higher accuracy. Guessing scores 50% on Yes/No and 25% on multiple choice."
    >
      <Chart draw={(document, width) => heatMap(document, width, rounds)} />
    </Section>
  );
}

export function Rounds({ summary: { rounds, trends, total } }: { summary: Summary }): JSX.Element {
  const disputes = total!.disputed > 0;
  const lengths = rounds[0]!.hops.length > 1 ? rounds[0]!.hops.map(({ hops }) => hopsName(hops)) : [];
  const lines = trends.map((trend) => [trend.hops ? hopsName(trend.hops) : "All questions", trendText(trend)]);
  const headings = [
    "Round",
    "Questions",
    "Accuracy",
    "95% interval",
    "Change",
    ...lengths,
    "Errors",
    ...(disputes ? ["Disputed"] : []),
    "Abstained",
    "Ungraded",
  ];
  return (
    <Section title="Rounds" note="The change is from round 0, as a share of its accuracy.">
      <Table headings={headings} stacked>
        {rounds.map(({ round, closed, questions, tally, relativeChange, hops }) => (
          <tr>
            <td data-label="Round">{closed ? round : `${round} (open)`}</td>
            {[
              ...[number(questions), percent(tally!.accuracy), interval(tally!), signedPercent(relativeChange)],
              ...lengths.map((_, i) => percent(hops[i]!.tally!.accuracy)),
              ...[tally!.incorrect, ...(disputes ? [tally!.disputed] : []), tally!.abstained, ungraded(tally!)].map(
                number,
              ),
            ].map((figure, i) => (
              <td class="number" data-label={headings[i + 1]}>
                {figure}
              </td>
            ))}
          </tr>
        ))}
      </Table>
      {trends.length > 0 && (
        <>
          <h3>Regression of accuracy on round</h3>
          <p class="soft">{TREND_NOTE}</p>
          <Terms terms={Object.fromEntries(lines)} />
        </>
      )}
    </Section>
  );
}
