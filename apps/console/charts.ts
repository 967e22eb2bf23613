// Charts as SVG elements. They take their document, so that a page and a file can draw the same ones.
import * as Plot from "@observablehq/plot";
import type { RoundSummary } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { percent, TYPE_NAMES } from "./format.ts";

const ACCENT = "var(--accent)";
/** Beyond this many rounds, figures on the marks would overlap. */
const LABELLED_ROUNDS = 12;

interface Point {
  round: number;
  value: number | undefined;
  low?: number | undefined;
  high?: number | undefined;
}

function roundTicks(count: number): number[] {
  const step = Math.ceil(count / LABELLED_ROUNDS);
  return Array.from({ length: Math.ceil(count / step) }, (_, i) => i * step);
}

function byRound(document: Document, points: Point[], description: string): Element {
  const xy = { x: "round", y: "value" };
  return Plot.plot({
    document,
    ariaLabel: description,
    width: 480,
    height: 240,
    marginTop: 24,
    marginBottom: 40,
    marginLeft: 48,
    style: { fontSize: "12px" },
    x: { type: "point", label: "Round", ticks: roundTicks(points.length), tickSize: 0 },
    y: { domain: [0, 1], tickFormat: ".0%", ticks: 5, grid: true, label: null, tickSize: 0 },
    marks: [
      Plot.areaY(points, { x: "round", y1: "low", y2: "high", fill: ACCENT, fillOpacity: 0.14 }),
      Plot.ruleX(points, { x: "round", y1: "low", y2: "high", stroke: ACCENT, strokeOpacity: 0.35 }),
      Plot.line(points, { ...xy, stroke: ACCENT, strokeWidth: 2 }),
      Plot.dot(points, { ...xy, fill: ACCENT, r: 4 }),
      points.length <= LABELLED_ROUNDS
        ? Plot.text(points, { ...xy, text: (point: Point) => percent(point.value), dy: -13 })
        : null,
    ],
  });
}

export const accuracyChart = (document: Document, rounds: RoundSummary[]): Element =>
  byRound(
    document,
    rounds.map(({ round, tally }) => ({ round, value: tally?.accuracy, low: tally?.low, high: tally?.high })),
    "Accuracy by round",
  );

export const coverageChart = (document: Document, rounds: RoundSummary[]): Element =>
  byRound(
    document,
    rounds.map(({ round, coverage }) => ({ round, value: coverage })),
    "Coverage by round",
  );

/** The paper's figure 2: a colour for each type, darker where accuracy is higher. */
export function heatMap(document: Document, rounds: RoundSummary[]): Element {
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
  return Plot.plot({
    document,
    ariaLabel: "Accuracy by round and question type",
    width: 1000,
    height: 44 + 44 * types.length,
    marginLeft: 110,
    marginRight: 0,
    marginTop: 4,
    marginBottom: 40,
    padding: 0.05,
    style: { fontSize: "13px" },
    x: { label: "Round", ticks: roundTicks(rounds.length), tickSize: 0 },
    y: { label: null, domain: types, tickSize: 0 },
    color: { type: "identity" },
    opacity: { type: "identity" },
    marks: [
      Plot.cell(cells, {
        ...xy,
        fill: "colour",
        fillOpacity: ({ accuracy = 0 }: Cell) => 0.06 + 0.74 * accuracy,
        rx: 4,
      }),
      rounds.length <= LABELLED_ROUNDS
        ? Plot.text(cells, { ...xy, text: ({ accuracy }: Cell) => percent(accuracy), fontWeight: 600 })
        : null,
    ],
  });
}
