// The coverage and width of accuracy's interval near 0 and 100%, for questions drawn at random from a graph's facts.
import { sum } from "../../libs/collections.ts";
import { VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Random } from "../../libs/random.ts";
import { tallyOf } from "../../services/evaluator/hunt/results/statistics.ts";

const RUNS = 2000;
const ACCURACIES = [0, 0.001, 0.01, 0.05, 0.95, 0.99, 0.999, 1];

export async function run(): Promise<void> {
  const random = new Random("intervals");
  const rows = [];
  for (const [questions, subjects] of [
    [60, 1000],
    [200, 15],
    [1000, 100],
  ] as const) {
    for (const errors of ["scattered", "by subject"]) {
      const cells = ACCURACIES.map((accuracy) => {
        const tallies = Array.from({ length: RUNS }, () =>
          tallyOf(
            Array.from({ length: questions }, () => {
              // The facts lie on a line, subject after subject, and the target knows the first so many.
              const fact = random.next();
              const subject = Math.floor(subjects * (errors === "scattered" ? random.next() : fact));
              const verdict = fact < accuracy ? VerdictKind.CORRECT : VerdictKind.INCORRECT;
              return { subject: String(subject), verdict, doubtful: false };
            }),
          ),
        );
        const covered = tallies.filter(({ low, high }) => low! <= accuracy && accuracy <= high!).length;
        const width = sum(tallies.map(({ low, high }) => high! - low!));
        return [`${100 * accuracy}%`, [covered, width].map((each) => ((100 * each) / RUNS).toFixed(1)).join(", ")];
      });
      rows.push({ questions, subjects, errors, ...Object.fromEntries(cells) });
    }
  }
  console.log(
    `${RUNS} runs a cell: the percentage of intervals that hold the true accuracy, and their mean width in points.`,
  );
  console.table(rows);
}
