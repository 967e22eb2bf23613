// Components that show a hunt's status.
import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";
import { huntStates } from "../../../../libs/domain/words.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { GateState } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { number } from "../../../../libs/text/prose.ts";
import { graphName } from "../../format.ts";
import { LINKS } from "../links.ts";
import { TERMS } from "../ui/terms.tsx";

export const isRunning = (hunt: Hunt): boolean => hunt.state === HuntState.RUNNING;
export const hasEnded = (hunt: Hunt): boolean => !isRunning(hunt) && hunt.state !== HuntState.PAUSED;

/** A hunt that has just started has no owner for a moment. */
const STARTING_MS = 3000;

export const isInterrupted = ({ unattended, judged, startTime }: Hunt): boolean =>
  unattended && (judged > 0 || Date.now() - timestampMs(startTime!) > STARTING_MS);

/** Changes when a hunt that is not running has new figures. Calls in flight are still judged after a pause or cancel. */
export const versionOf = (hunt: Hunt): string =>
  [hunt.state, hunt.gateState, hunt.revision, !isRunning(hunt) && hunt.judged].join();

/** The graph or suite that the hunt's questions come from. */
export function subjectOf({ manifest }: Hunt): string {
  const { graph, topics } = manifest!.settings!;
  if (manifest!.suite) return `suite ${manifest!.suite.name}`;
  return [graphName(graph), topics.length > 2 ? `${topics.length} topics` : topics.join(", ")]
    .filter(Boolean)
    .join(" · ");
}

const GATES: Partial<Record<GateState, { word: string; tone: string }>> = {
  [GateState.PASSED]: { word: "gate passed", tone: "success" },
  [GateState.FAILED]: { word: "gate failed", tone: "danger" },
  [GateState.UNMEASURED]: { word: "gate unmeasured", tone: "warning" },
};

const TONES: Partial<Record<HuntState, string>> = { [HuntState.RUNNING]: "live", [HuntState.PAUSED]: "warning" };

export function GateBadge({ hunt }: { hunt: Hunt }): JSX.Element | null {
  const gate = GATES[hunt.gateState];
  return gate ? (
    <span class={`badge ${gate.tone}`} title={TERMS.gate}>
      {gate.word}
    </span>
  ) : null;
}

export function Badges({ hunt }: { hunt: Hunt }): JSX.Element {
  return (
    <span class="badges">
      {isInterrupted(hunt) ? (
        <span class="badge warning">interrupted</span>
      ) : (
        <span class={`badge ${TONES[hunt.state] ?? ""}`}>{huntStates.word(hunt.state)}</span>
      )}
      <GateBadge hunt={hunt} />
    </span>
  );
}

export function Progress({ hunt }: { hunt: Hunt }): JSX.Element {
  const { rounds = 1, questions = 1 } = hunt.manifest!.settings!;
  const planned = rounds * questions;
  if (hasEnded(hunt)) return <span>{number(hunt.judged)}</span>;
  return (
    <div class="progress">
      <progress aria-label={`Progress of ${hunt.id}`} max={planned} value={hunt.judged} />
      <small>
        {hunt.round < rounds
          ? `Round ${hunt.round} · ${number(hunt.judged)} of ${number(planned)}`
          : `Asking again · ${number(hunt.judged)} so far`}
      </small>
    </div>
  );
}

export function HuntCell({ hunt, href = LINKS.hunt(hunt.id) }: { hunt: Hunt; href?: string }): JSX.Element {
  return (
    <th scope="row">
      <a href={href}>{hunt.id}</a>
      <small>
        {hunt.manifest!.targetModel} · {subjectOf(hunt)}
      </small>
    </th>
  );
}
