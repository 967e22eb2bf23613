import type { ComponentChildren, JSX } from "preact";
import { suiteCaveat } from "../../../libs/domain/regression.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { GateView } from "../compare/gate.tsx";
import { graded } from "../format.ts";
import { Doubted } from "./doubted.tsx";
import { Headlines } from "./headlines.tsx";
import { LeadView } from "./lead.tsx";
import { Departures, Method } from "./method.tsx";
import { Pages } from "./pages.tsx";
import { Premises } from "./premises.tsx";
import { Problems } from "./problems.tsx";
import { HeatMap, RoundCharts, Rounds } from "./rounds.tsx";
import { Beliefs, Review } from "./second-looks.tsx";
import { Kinds, Relations, Topics } from "./tables.tsx";
import { Ungraded } from "./ungraded.tsx";
import { WeakSpots } from "./weak-spots.tsx";
import { Wordings } from "./wordings.tsx";

const Part = ({ title, note }: { title: string; note: string }): JSX.Element => (
  <>
    <h2 class="part">{title}</h2>
    <p class="soft">{note}</p>
  </>
);

const STATISTICS_NOTE =
  "A hunt asks in rounds. Round 0 is a random sample or a fixed suite, so it measures accuracy: the share of graded replies that are right.";

function Statistics({ summary }: { summary: Summary }): JSX.Element {
  const { hunt, rounds, topics, relations, spotsExamined, confirmation, afterReview } = summary;
  const caveat = suiteCaveat(hunt!.manifest!.suite);
  const several = rounds.length > 1;
  return (
    <>
      <Part title="Statistics" note={STATISTICS_NOTE} />
      {caveat && <section class="caveat">{caveat}</section>}
      <Headlines summary={summary} />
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
    </>
  );
}

export interface Results {
  summary: Summary;
  gate?: GateResult | undefined;
  /** The static report has these. Without them, a problem shows only its examples. */
  findings?: Record[];
  disputed?: Record[];
}

/** `children` stand above the problems. */
export function SummaryView({
  summary,
  gate,
  findings,
  disputed = [],
  children,
}: Results & { children?: ComponentChildren }): JSX.Element {
  return (
    <div class="report">
      <LeadView summary={summary} gate={gate} linked={Boolean(findings)} />
      {summary.problems.length > 0 && (
        <>
          <Part
            title="Problems"
            note="The wrong answers, grouped by cause, then by fact. Open a fact to read the conversation."
          />
          {children}
        </>
      )}
      <Problems summary={summary} gate={gate} findings={findings} />
      <Doubted disputed={disputed} summary={summary} />
      {summary.ungradedExamples.length > 0 && <Ungraded summary={summary} inConsole={!findings} />}
      {gate && <GateView result={gate} />}
      {graded(summary.total!) > 0 && <Statistics summary={summary} />}
      {summary.departures.length > 0 && <Departures summary={summary} />}
      <Method summary={summary} />
    </div>
  );
}
