import type { JSX } from "preact";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted, number } from "../../../libs/text/prose.ts";
import { amount, graded, interval, percent, ungraded } from "../format.ts";
import { errorRateOf, rateDetail, rateFigure } from "../real-errors.ts";
import { costPerError, errorsPerQuestion, judgedOf } from "../wording.ts";

function Tile({ title, figure, details }: { title: string; figure: string; details: (string | false)[] }): JSX.Element {
  return (
    <div class="tile">
      <div class="soft">{title}</div>
      <div class="figure">{figure}</div>
      {details.map((detail) => detail && <div class="soft detail">{detail}</div>)}
    </div>
  );
}

export function Headlines({ summary }: { summary: Summary }): JSX.Element {
  const { hunt, rounds, total, afterReview } = summary;
  const { suite } = hunt!.manifest!;
  const first = rounds[0]!.tally!;
  const kinds = (["unreadable", "truncated", "filtered", "failed"] as const).filter((kind) => total![kind] > 0);
  const clustered = summary.ungradedClusters.map(({ label }) => label);
  const [perQuestion, perError] = [errorsPerQuestion(summary), costPerError(summary)];
  const rate = errorRateOf(summary);
  return (
    <div class="tiles">
      {rate && graded(total!) > 0 && (
        <Tile
          title="Real errors"
          figure={rateFigure(rate)}
          details={[`per 1,000 paid calls: ${rateDetail(rate, summary)}`]}
        />
      )}
      <Tile
        title={suite ? "Accuracy on the suite" : "Accuracy in round 0"}
        figure={percent(first.accuracy)}
        details={[
          graded(first) > 0 && `95% interval ${interval(first)}`,
          `from ${counted(graded(first), suite ? "graded question" : "random question")}`,
          !!afterReview && `${percent(afterReview.firstRound!.accuracy)} after review`,
        ]}
      />
      <Tile
        title="Errors found"
        figure={graded(total!) > 0 ? number(total!.incorrect) : "–"}
        details={[
          graded(total!) > 0
            ? `in ${counted(judgedOf(summary), "question")}, or ${percent(perQuestion)}`
            : "no reply could be graded",
          total!.doubtful > 0 && `${number(total!.doubtful)} of them doubtful: the judge was unsure`,
          perError !== undefined && `at a cost of ${amount(perError)} each`,
          !!afterReview && `${number(afterReview.total!.incorrect)} after review`,
        ]}
      />
      {total!.disputed > 0 && (
        <Tile
          title="Disputed"
          figure={number(total!.disputed)}
          details={["the graph may be wrong; counted against accuracy"]}
        />
      )}
      <Tile
        title="Abstained"
        figure={number(total!.abstained)}
        details={["counted against accuracy, but not as errors"]}
      />
      <Tile
        title="Ungraded"
        figure={number(ungraded(total!))}
        details={[
          kinds.map((kind) => `${number(total![kind])} ${kind}`).join(", ") || "every reply could be graded",
          clustered.length > 0 && `clustered on ${clustered.join(", ")}`,
        ]}
      />
    </div>
  );
}
