import { timestampFromMs, timestampMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { DAY_MS } from "../../../../libs/days.ts";
import { suiteCaveat } from "../../../../libs/domain/regression.ts";
import { GateState } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { TrendGroup, TrendSeries } from "../../../../libs/proto/halluhunter/evaluator/v1/trend_pb.ts";
import { counted } from "../../../../libs/text/prose.ts";
import { graphName, interval, percent } from "../../format.ts";
import { Chart } from "../../report/chart.tsx";
import { choose } from "../address.ts";
import { api } from "../api.ts";
import { inConsoleWords } from "../flags.ts";
import { useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { Select } from "../ui/form.tsx";
import { Page } from "../ui/page.tsx";
import { Callout, Empty, Loaded } from "../ui/states.tsx";
import { Explained } from "../ui/terms.tsx";
import { seriesColour, trendChart } from "./chart.ts";
import { conditionsOf } from "./conditions.ts";

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "long" });
/** Each group needs a chart, so older groups are shown only on request. */
const GROUPS_AT_ONCE = 8;

const PERIODS = [
  { value: "", label: "All time" },
  { value: "7", label: "The last week" },
  { value: "30", label: "The last 30 days" },
  { value: "365", label: "The last year" },
];

/** One run alone is a figure, not a trend. */
const hasChart = ({ series }: TrendGroup): boolean => series.length > 1 || series[0]!.points.length > 1;

const spansReviews = ({ series }: TrendGroup): boolean =>
  new Set(series.flatMap(({ points }) => points.map(({ reviews }) => reviews))).size > 1;

/** A chart of one day has only times on its axis. */
function periodOf({ series }: TrendGroup): string {
  const times = series.flatMap(({ points }) => points.map(({ startTime }) => timestampMs(startTime!)));
  return DAY.formatRange(Math.min(...times), Math.max(...times));
}

function Latest({ series: { target, model, points }, index }: { series: TrendSeries; index: number }): JSX.Element {
  const { huntId, tally, gateState } = points.at(-1)!;
  return (
    <li>
      <i style={{ background: seriesColour(index) }} />
      <b>{target === model ? target : `${target} (${model})`}</b>
      <a href={LINKS.hunt(huntId)}>{`${percent(tally!.accuracy)} in ${huntId}`}</a>
      <small>{`${interval(tally!)} · ${counted(points.length, "run")}`}</small>
      {gateState === GateState.FAILED && <span class="badge danger">gate failed</span>}
    </li>
  );
}

function Group({ group, conditions }: { group: TrendGroup; conditions: string }): JSX.Element {
  const title = group.suite ? `Suite ${group.suite.name}` : `Round 0 on ${graphName(group.settings!.graph)}`;
  const caveat = suiteCaveat(group.suite);
  return (
    <article class="panel form" aria-label={title}>
      <div>
        <h2>{title}</h2>
        <small>
          <Explained text={conditions} />
        </small>
      </div>
      {caveat && <Callout tone="warning">{inConsoleWords(caveat)}</Callout>}
      <ul class="legend">
        {group.series.map((series, index) => (
          <Latest key={index} series={series} index={index} />
        ))}
      </ul>
      {hasChart(group) && <Chart draw={(document, width) => trendChart(document, width, group.series)} />}
      <small>{periodOf(group)}</small>
      {spansReviews(group) && (
        <small>
          These runs learnt from different reviews. A dashed line joins two with reviews in between, so its change may
          come from the corrections and not the target. Compare them to see the target's own.
        </small>
      )}
    </article>
  );
}

function Groups({ groups }: { groups: TrendGroup[] }): JSX.Element {
  const [shown, setShown] = useState(GROUPS_AT_ONCE);
  if (groups.length === 0) {
    return <Empty icon="trend" title="No runs to show" text="A hunt comes here once its round 0 is complete." />;
  }
  return (
    <>
      {groups
        .toSorted((a, b) => Number(hasChart(b)) - Number(hasChart(a)))
        .slice(0, shown)
        .map((group, index) => (
          <Group key={index} group={group} conditions={conditionsOf(group, groups)} />
        ))}
      {shown < groups.length && (
        <div class="pager">
          <button type="button" class="button" onClick={() => setShown(shown + GROUPS_AT_ONCE)}>
            Show more
          </button>
        </div>
      )}
      <small>
        Bands are 95% intervals, and a ring marks a failed gate. A run's figure is from before its own findings were
        reviewed.
      </small>
    </>
  );
}

export function TrendsPage({ choices }: { choices: URLSearchParams }): JSX.Element {
  const target = choices.get("target") ?? "";
  const days = PERIODS.find(({ value }) => value === choices.get("days"))?.value ?? "";
  const query = useQuery(`${target} ${days}`, (options) => {
    const since = days ? timestampFromMs(Date.now() - Number(days) * DAY_MS) : undefined;
    return api.trends.getTrends({ target, since }, options);
  });
  const targets = [...new Set(["", ...(query.data?.targets ?? []), target])];
  return (
    <Page
      title="Trends"
      about="Each target's accuracy in round 0. A line joins only runs of like graph, topics, question mix and judge."
    >
      <div class="toolbar">
        <Select
          label="Target"
          choices={targets.map((value) => ({ value, label: value || "Every target" }))}
          start={target}
          onChoose={(chosen) => choose({ target: chosen })}
        />
        <Select label="Period" choices={PERIODS} start={days} onChoose={(chosen) => choose({ days: chosen })} />
      </div>
      <Loaded query={query}>
        {({ groups, truncated }) => (
          <>
            {truncated && (
              <Callout tone="info">Only the newest runs are shown. Choose a target to go further back.</Callout>
            )}
            <Groups groups={groups} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
