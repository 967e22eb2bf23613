// Charts as SVG elements. They take their document and width, so that a page and a file can draw the same ones.
import * as Plot from "@observablehq/plot";
import type { RoundSummary, Trend } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { percent, TYPE_NAMES } from "./format.ts";

const ACCENT = "var(--accent)";
const SOFT = "var(--soft)";
/** Keeps a figure legible where a line runs behind it. */
const HALO = { fill: "currentColor", stroke: "var(--card)", strokeWidth: 3 };
/** With less room than this for each round, figures on the marks would overlap. */
const LABEL_WIDTH = 48;

interface Point {
  round: number;
  value: number | undefined;
  low?: number | undefined;
  high?: number | undefined;
}

/** Plot's own style element is left out, because a strict content security policy refuses it. */
export function plot(document: Document, options: Plot.PlotOptions): Element {
  const chart = Plot.plot({ document, className: "plot", ...options });
  for (const style of chart.querySelectorAll("style")) style.remove();
  // Plot labels its layers "area" and "dot", which is noise for a screen reader.
  for (const layer of chart.querySelectorAll("g[aria-label]")) layer.removeAttribute("aria-label");
  chart.setAttribute("role", "img");
  return chart;
}

function roundTicks(count: number, width: number): number[] {
  const step = Math.ceil((count * LABEL_WIDTH) / width);
  return Array.from({ length: Math.ceil(count / step) }, (_, i) => i * step);
}

function byRound(document: Document, width: number, description: string, points: Point[], dashed: Point[]): Element {
  const xy = { x: "round", y: "value" };
  const marginLeft = 44;
  const ticks = roundTicks(points.length, width - marginLeft);
  const roomy = ticks.length === points.length;
  return plot(document, {
    ariaLabel: description,
    ...{ width, height: 240, marginTop: 24, marginBottom: 40, marginLeft, marginRight: 4 },
    x: { type: "point", label: "Round", ticks, tickSize: 0 },
    y: { domain: [0, 1], tickFormat: ".0%", ticks: 5, grid: true, label: null, tickSize: 0, clamp: true },
    marks: [
      Plot.areaY(points, { x: "round", y1: "low", y2: "high", fill: ACCENT, fillOpacity: 0.13 }),
      Plot.line(dashed, { ...xy, stroke: SOFT, strokeDasharray: "4 4" }),
      Plot.line(points, { ...xy, stroke: ACCENT, strokeWidth: 2 }),
      Plot.dot(points, { ...xy, fill: ACCENT, r: roomy ? 4 : 1.5 }),
      roomy ? Plot.text(points, { ...xy, text: ({ value }: Point) => percent(value), dy: -13, ...HALO }) : null,
    ],
  });
}

/** The band is the interval, and the dashed line the regression. */
export const accuracyChart = (document: Document, width: number, rounds: RoundSummary[], trend?: Trend): Element =>
  byRound(
    document,
    width,
    "Accuracy by round",
    rounds.map(({ round, tally }) => ({ round, value: tally?.accuracy, low: tally?.low, high: tally?.high })),
    trend ? rounds.map(({ round }) => ({ round, value: trend.intercept + trend.slope * round })) : [],
  );

/** The dashed line is reach. */
export const coverageChart = (document: Document, width: number, rounds: RoundSummary[]): Element =>
  byRound(
    document,
    width,
    "Coverage by round",
    rounds.map(({ round, coverage }) => ({ round, value: coverage })),
    rounds.map(({ round, reach }) => ({ round, value: reach })),
  );

/** The paper's figure 2: a colour for each type, darker where accuracy is higher. */
export function heatMap(document: Document, width: number, rounds: RoundSummary[]): Element {
  const cells = rounds.flatMap(({ round, types }) =>
    types.map(({ type, tally }) => ({
      round,
      type: TYPE_NAMES[type],
      colour: `var(--type-${type})`,
      accuracy: tally?.accuracy,
    })),
  );
  type Cell = (typeof cells)[number];
  const types = [...new Set(cells.map(({ type }) => type))];
  const xy = { x: "round", y: "type" };
  const marginLeft = 124;
  const ticks = roundTicks(rounds.length, width - marginLeft);
  return plot(document, {
    ariaLabel: "Accuracy by round and question type",
    ...{ width, height: 44 + 40 * types.length, marginLeft, marginRight: 0, marginTop: 4, marginBottom: 40 },
    x: { label: "Round", ticks, tickSize: 0, padding: 0.03, round: false },
    y: { label: null, domain: types, tickSize: 0, padding: 0.08 },
    color: { type: "identity" },
    opacity: { type: "identity" },
    marks: [
      Plot.cell(cells, {
        ...xy,
        fill: "colour",
        fillOpacity: ({ accuracy = 0 }: Cell) => 0.06 + 0.74 * accuracy,
        rx: 4,
      }),
      ticks.length === rounds.length
        ? Plot.text(cells, { ...xy, text: ({ accuracy }: Cell) => percent(accuracy), fontWeight: 600 })
        : null,
    ],
  });
}
