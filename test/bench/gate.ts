// How often the gate fires, by simulation: for unchanged targets of several kinds, and for targets that got worse.
import { CHANGES, NOISES, simulate } from "../regression/simulation.ts";

/** By the size of the suite. */
const UNCHANGED_RUNS = { 200: 10_000, 1000: 3000 };
const CHANGED_RUNS = 100;

export async function run(): Promise<void> {
  for (const [size, runs] of Object.entries(UNCHANGED_RUNS)) {
    const rows = Object.entries(NOISES).map(([noise, target]) => {
      const { fired, askedAgain } = simulate(target, target, runs, Number(size));
      const caught = Object.entries(CHANGES).map(([name, change]) => [
        name,
        simulate(target, change(target), CHANGED_RUNS, Number(size)).fired,
      ]);
      return { noise, "false alarms": fired, "asked again": askedAgain, ...Object.fromEntries(caught) };
    });
    console.log(
      `${size} questions: ${runs} runs unchanged (wanted: at most 1 in 500 fails), ${CHANGED_RUNS} of each change.`,
    );
    console.table(rows);
  }
}
