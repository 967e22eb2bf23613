import { timestampDate, timestampMs } from "@bufbuild/protobuf/wkt";
import * as Plot from "@observablehq/plot";
import { GateState } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { TrendSeries } from "../../../../libs/proto/halluhunter/evaluator/v1/trend_pb.ts";
import { counted } from "../../../../libs/text/prose.ts";
import { plot } from "../../charts.ts";
import { interval, percent } from "../../format.ts";
import { LINKS } from "../links.ts";
import { momentText } from "../ui/page.tsx";

const COLOURS = ["--accent", "--type-1", "--type-3", "--series-4", "--series-5", "--soft"];
/** With more runs than this in a line, dots of the usual size would hide it. */
const SPARSE_RUNS = 40;

const HOUR_MS = 3_600_000;
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export const seriesColour = (index: number): string => `var(${COLOURS[index % COLOURS.length]})`;

/** A line for each series, with its 95% interval. Each dot leads to its hunt. */
export function trendChart(document: Document, width: number, series: TrendSeries[]): Element {
  const marks = series.flatMap(({ points }, index) => {
    const colour = seriesColour(index);
    const runs = points.map(({ huntId, startTime, tally, gateState, reviews }) => ({
      ...tally!,
      reviews,
      time: timestampDate(startTime!),
      href: LINKS.hunt(huntId),
      title: `${huntId}: ${percent(tally!.accuracy)} (${interval(tally!)})\n${momentText(startTime!)}, learnt from ${counted(reviews, "review")}`,
      failed: gateState === GateState.FAILED,
    }));
    // Corrections move accuracy too, so a solid line joins only runs that learnt from the same reviews.
    const steps = runs.slice(1).map((run, i) => [runs[i]!, run] as const);
    const line = (reviewed: boolean, style: Plot.LineOptions): Plot.Line => {
      const ends = steps.filter(([from, to]) => (from.reviews !== to.reviews) === reviewed).flat();
      return Plot.line(ends, { ...xy, z: (_, i) => Math.floor(i / 2), stroke: colour, strokeWidth: 2, ...style });
    };
    const xy = { x: "time", y: "accuracy" };
    const range = { x: "time", y1: "low", y2: "high" };
    const r = runs.length > SPARSE_RUNS ? 2.5 : 4;
    return [
      runs.length > 1
        ? Plot.areaY(runs, { ...range, fill: colour, fillOpacity: 0.1 })
        : Plot.ruleX(runs, { ...range, stroke: colour, strokeOpacity: 0.35, strokeWidth: 2 }),
      line(false, {}),
      line(true, { strokeDasharray: "2 6" }),
      Plot.dot(runs, { ...xy, filter: "failed", stroke: "var(--wrong)", strokeWidth: 2, r: r + 4 }),
      Plot.dot(runs, { ...xy, fill: colour, r, href: "href", title: "title" }),
    ];
  });
  const times = series.flatMap(({ points }) => points.map(({ startTime }) => timestampMs(startTime!)));
  // Plot would label runs that are moments apart with seconds alone.
  const isBrief = Math.max(...times) - Math.min(...times) < HOUR_MS;
  const chart = plot(document, {
    ariaLabel: "Accuracy over time",
    width,
    height: 260,
    marginTop: 16,
    marginBottom: 40,
    marginLeft: 44,
    x: {
      type: "time",
      label: null,
      tickSize: 0,
      tickPadding: 8,
      tickSpacing: 110,
      inset: 16,
      ...(isBrief && { ticks: 3, tickFormat: CLOCK.format }),
    },
    y: { label: null, tickFormat: "~%", ticks: 5, insetBottom: 6, grid: true, tickSize: 0 },
    marks,
  });
  // An image cannot hold links.
  chart.setAttribute("role", "group");
  for (const link of chart.querySelectorAll("a")) link.setAttribute("aria-label", link.textContent!);
  return chart;
}
