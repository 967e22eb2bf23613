import type { JSX } from "preact";
import type { Summary, WeakSpot } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { graded, percent } from "../format.ts";
import { SPOT_KINDS } from "../wording.ts";
import { Range, Section } from "./parts.tsx";
import { RepliedAndExpected } from "./reply.tsx";

/** Only the first few weak spots show their examples expanded. */
const UNFOLDED = 2;

function Spot({ spot, open }: { spot: WeakSpot; open: boolean }): JSX.Element {
  const { kind, label, domain, tally, firstRound, accuracyElsewhere, examples } = spot;
  const inFirst = graded(firstRound!) > 0 && graded(firstRound!) < graded(tally!);
  return (
    <li class="spot">
      <div>
        <b>{label}</b>
        <small>{[SPOT_KINDS[kind], domain].filter(Boolean).join(" · ")}</small>
      </div>
      <div>
        <b>{percent(tally!.accuracy)}</b> right, {number(tally!.correct)} of {number(graded(tally!))}
        {inFirst && <small>{`${number(firstRound!.correct)} of ${number(graded(firstRound!))} in round 0`}</small>}
      </div>
      <div>
        <Range tally={tally!} against={accuracyElsewhere} />
        <small>{percent(accuracyElsewhere)} right on similar questions elsewhere</small>
      </div>
      <details open={open}>
        <summary>Examples</summary>
        {examples.map((record) => (
          <p>
            {record.question!.text}
            <small>
              <RepliedAndExpected record={record} />
            </small>
          </p>
        ))}
      </details>
    </li>
  );
}

export function WeakSpots({ summary: { weakSpots, spotsExamined } }: { summary: Summary }): JSX.Element {
  const examined = `the ${number(spotsExamined)} kinds of fact, kinds of item and topics looked at`;
  const note =
    weakSpots.length > 0
      ? `Of ${examined}, the target gets these wrong more often than similar questions, by more than chance explains. The surest is first.`
      : `None of ${examined} is surely weaker than the rest. More questions would show smaller differences.`;
  return (
    <Section title="Weak spots" note={note}>
      {weakSpots.length > 0 && (
        <ol class="spots">
          {weakSpots.map((spot, i) => (
            <Spot key={`${spot.kind} ${spot.id}`} spot={spot} open={i < UNFOLDED} />
          ))}
        </ol>
      )}
    </Section>
  );
}
