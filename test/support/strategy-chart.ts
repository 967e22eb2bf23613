// The chart of the strategies in the docs.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { plot } from "../../apps/console/charts.ts";
import { errorRate, mean, type Rounds } from "./hunting.ts";

const COLOURS = { learned: "#1f5fbf", "rarest first": "#8a5fb0", paper: "#c2571a", random: "#5c6670" };

/** An SVG file: each strategy's error rate by round, as the mean of its hunts. */
export function strategyChart(hunts: ReadonlyMap<string, Rounds[]>): string {
  const points = [...hunts].flatMap(([strategy, each]) =>
    each[0]!.map((_, round) => ({
      strategy,
      round,
      rate: mean(each.map((rounds) => errorRate(rounds[round]!.records))),
    })),
  );
  const xy = { x: "round", y: "rate" };
  const label = ({ strategy, rate }: (typeof points)[number]): string => `${strategy} ${Math.round(100 * rate)}%`;
  const svg = plot(parseHTML("<html></html>").document, {
    ariaLabel: "Error rate by round and strategy",
    width: 640,
    height: 340,
    marginTop: 32,
    marginRight: 130,
    marginBottom: 42,
    marginLeft: 48,
    x: { type: "point", label: "Round", tickSize: 0, padding: 0.1 },
    y: {
      domain: [0.3, 0.9],
      tickFormat: ".0%",
      ticks: 6,
      grid: true,
      tickSize: 0,
      label: "Questions answered wrongly",
      labelArrow: "none",
    },
    color: { domain: Object.keys(COLOURS), range: Object.values(COLOURS) },
    marks: [
      Plot.line(points, { ...xy, stroke: "strategy", strokeWidth: 2 }),
      Plot.dot(points, { ...xy, fill: "strategy", r: 3.5 }),
      Plot.text(
        points,
        Plot.selectLast({ ...xy, z: "strategy", text: label, fill: "strategy", dx: 10, textAnchor: "start" }),
      ),
    ],
  });
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  // It is shown as an image, on pages both light and dark.
  svg.setAttribute("style", "background: white; color: #222; font-size: 13px");
  return `${svg.outerHTML}\n`;
}
