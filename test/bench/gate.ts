// How often the gate fires, by simulation: for an unchanged target, and for a drop of five points.
import { CHANGES, NOISES, simulate } from "../regression/simulation.ts";

const RUNS = 10_000;

export async function run(): Promise<void> {
  const rows = Object.entries(NOISES).flatMap(([noise, chances]) =>
    Object.entries(CHANGES).map(([target, change]) => {
      const { askedAgain, fired } = simulate(chances, change(chances), RUNS);
      const rate =
        target === "unchanged" ? `1 in ${Math.round(RUNS / fired)}` : `${((100 * fired) / RUNS).toFixed(1)}%`;
      return { noise, target, "asked again": askedAgain, fired, rate };
    }),
  );
  console.log(`${RUNS} runs of 1,000 questions. Wanted: at most 1 in 365 when unchanged, and at least 90% on a drop.`);
  console.table(rows);
}
