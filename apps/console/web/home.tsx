// Each target's state: its last gate, its open problems, and what its last run changed.
import type { JSX } from "preact";
import { causes } from "../../../libs/domain/causes.ts";
import { questionTypes } from "../../../libs/domain/words.ts";
import {
  ProblemState,
  type TargetState,
  type TrackedProblem,
} from "../../../libs/proto/halluhunter/evaluator/v1/trend_pb.ts";
import { counted, number } from "../../../libs/text/prose.ts";
import { api } from "./api.ts";
import { IDLE_MS, useQuery } from "./hooks.ts";
import { StartLink } from "./hunts/start-link.tsx";
import { Badges, GateBadge } from "./hunts/status.tsx";
import { LINKS } from "./links.ts";
import { Moment, Page } from "./ui/page.tsx";
import { Empty, Loaded } from "./ui/states.tsx";
import { Explained } from "./ui/terms.tsx";

const { NEW, STILL_THERE, MENDED, BACK, UNVERIFIED } = ProblemState;
const SHOWN_PROBLEMS = 5;

const STATES: Partial<Record<ProblemState, { word: string; tone: string; meaning: string }>> = {
  [NEW]: { word: "new", tone: "danger", meaning: "No earlier run found it." },
  [BACK]: { word: "back", tone: "danger", meaning: "It had been mended." },
  [STILL_THERE]: { word: "still there", tone: "warning", meaning: "Its facts are still being answered wrongly." },
  [UNVERIFIED]: {
    word: "not verified",
    tone: "",
    meaning: "The last run did not find it, but does not show it mended.",
  },
  [MENDED]: { word: "mended", tone: "success", meaning: "Each of its facts was asked again, and was right." },
};

/** The records of a cause or a kind can be filtered for. Any other problem is on its hunt's page. */
function findingsLink({ huntId, problem }: TrackedProblem): string {
  const { key } = problem!;
  const filter = causes.parse(key) ? "cause" : questionTypes.parse(key) ? "kind" : undefined;
  return filter ? LINKS.records(huntId, { verdict: "incorrect", [filter]: key }) : LINKS.hunt(huntId);
}

function Problems({ problems }: { problems: TrackedProblem[] }): JSX.Element {
  return (
    <ul class="tracked">
      {problems.map((tracked) => {
        const { graph, problem, state, openFacts, firstTime, huntId } = tracked;
        const { word, tone, meaning } = STATES[state]!;
        return (
          <li key={`${graph} ${problem!.key}`}>
            <span class={`badge ${tone}`}>{word}</span>
            <div>
              <b>{problem!.title}</b> {state !== MENDED && problem!.mend}
              <small>
                {meaning} {state === UNVERIFIED && `No right answer yet on ${counted(openFacts, "fact")}. `}
                First found in {graph} on <Moment time={firstTime} />.{" "}
                <a href={findingsLink(tracked)}>Findings of hunt {huntId}</a>
              </small>
            </div>
          </li>
        );
      })}
    </ul>
  );
}

function changesText({ problems, runs }: TargetState): string {
  if (runs < 2) return runs === 1 ? "This is the first run" : "–";
  const changes = [NEW, BACK, MENDED].flatMap((state) => {
    const { length } = problems.filter((each) => each.changed && each.state === state);
    return length > 0 ? `${number(length)} ${STATES[state]!.word}` : [];
  });
  return changes.join(", ") || "Nothing new";
}

function Target({ state }: { state: TargetState }): JSX.Element {
  const { target, model, newest, lastRun, lastGate, problems } = state;
  const open = problems.filter((each) => each.state !== MENDED);
  const shown = problems.filter((each, i) => (each.state === MENDED ? each.changed : i < SHOWN_PROBLEMS));
  const folded = problems.filter((each) => !shown.includes(each));
  return (
    <section class="panel target" aria-label={`${target} (${model})`}>
      <header>
        <h2>
          {target} <small>{model}</small>
        </h2>
        {newest!.id !== lastRun?.id && (
          <span>
            Newest hunt: <a href={LINKS.hunt(newest!.id)}>{newest!.id}</a> <Badges hunt={newest!} />
          </span>
        )}
      </header>
      <dl>
        <div>
          <dt>
            <Explained text="Last gate" />
          </dt>
          <dd>
            {lastGate ? (
              <a href={LINKS.hunt(lastGate.id)}>
                <GateBadge hunt={lastGate} />
                <small>{lastGate.id}</small>
              </a>
            ) : (
              "None was set"
            )}
          </dd>
        </div>
        <div>
          <dt>
            <Explained text="Open problems" />
          </dt>
          <dd>{lastRun ? number(open.length) : "Nothing is measured yet"}</dd>
        </div>
        <div>
          <dt>Since the run before</dt>
          <dd>{changesText(state)}</dd>
        </div>
        <div>
          <dt>Last run</dt>
          <dd>
            {lastRun ? <a href={LINKS.hunt(lastRun.id)}>{lastRun.id}</a> : "–"}
            <small>
              <Moment time={lastRun?.startTime} />
            </small>
          </dd>
        </div>
      </dl>
      {shown.length > 0 && <Problems problems={shown} />}
      {folded.length > 0 && (
        <details>
          <summary>{counted(folded.length, "more problem")}</summary>
          <Problems problems={folded} />
        </details>
      )}
    </section>
  );
}

export function HomePage(): JSX.Element {
  const query = useQuery(
    "",
    (options) => api.trends.listTargetStates({}, options),
    () => IDLE_MS,
  );
  return (
    <Page title="Home" about="What each target gets wrong, and what its last hunt changed." actions={<StartLink />}>
      <Loaded query={query}>
        {({ targets }) =>
          targets.length > 0 ? (
            targets.map((state) => <Target key={`${state.target} ${state.model}`} state={state} />)
          ) : (
            <Empty
              icon="hunt"
              title="No hunts yet"
              text="Bring your facts, start a hunt, and see what your target gets wrong."
            >
              <a class="button" href={LINKS.graphs()}>
                Go to your facts
              </a>
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
