import type { JSX } from "preact";
import { suiteCaveat } from "../../../libs/domain/regression.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { Headlines } from "./headlines.tsx";
import { Departures, Method } from "./method.tsx";
import { Pages } from "./pages.tsx";
import { Premises } from "./premises.tsx";
import { Problems } from "./problems.tsx";
import { HeatMap, RoundCharts, Rounds } from "./rounds.tsx";
import { Beliefs, Review } from "./second-looks.tsx";
import { Kinds, Relations, Topics } from "./tables.tsx";
import { TopFindings } from "./top-findings.tsx";
import { Ungraded } from "./ungraded.tsx";
import { WeakSpots } from "./weak-spots.tsx";
import { Wordings } from "./wordings.tsx";

export function SummaryView({ summary }: { summary: Summary }): JSX.Element | null {
  const { hunt, rounds, topics, relations, spotsExamined, confirmation, afterReview, departures } = summary;
  if (rounds.length === 0) return null;
  const caveat = suiteCaveat(hunt!.manifest!.suite);
  const several = rounds.length > 1;
  return (
    <div class="report">
      {caveat && <section class="caveat">{caveat}</section>}
      <Headlines summary={summary} />
      {summary.problems.length > 0 && <Problems summary={summary} />}
      {summary.topFindings.length > 0 && <TopFindings summary={summary} />}
      {several && <RoundCharts summary={summary} />}
      {spotsExamined > 0 && <WeakSpots summary={summary} />}
      {summary.wordings && <Wordings figures={summary.wordings} />}
      {confirmation && <Beliefs summary={summary} />}
      {afterReview && <Review summary={summary} />}
      {several && <HeatMap summary={summary} />}
      {several && <Rounds summary={summary} />}
      <Premises summary={summary} />
      <Kinds summary={summary} />
      {summary.pages.length > 0 && <Pages summary={summary} />}
      {topics.length > 1 && <Topics summary={summary} />}
      {relations.length > 1 && <Relations summary={summary} />}
      <Method summary={summary} />
      {departures.length > 0 && <Departures summary={summary} />}
      {summary.ungradedExamples.length > 0 && <Ungraded summary={summary} />}
    </div>
  );
}
