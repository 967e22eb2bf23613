import type { JSX } from "preact";
import { gateStates } from "../../../libs/domain/regression.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { GateState } from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { GATE_TITLES, gateNotes } from "./wording.ts";

const TONES = ["", "tone-good", "tone-bad", "tone-unsure"] satisfies { [State in GateState]: string };

export function GateView({ result }: { result: GateResult }): JSX.Element {
  return (
    <section class={`verdict ${TONES[result.state]}`}>
      <h2>{GATE_TITLES[result.state]}</h2>
      <p class="soft">The gate is the set of limits that this run had to meet.</p>
      <table class="checks">
        <tbody>
          {result.checks.map(({ state, message }) => (
            <tr>
              <td class={`tone-text ${TONES[state]}`}>{gateStates.word(state)}</td>
              <td>{message}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {gateNotes(result).map((note) => (
        <p class="soft">{note}</p>
      ))}
    </section>
  );
}
