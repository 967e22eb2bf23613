import type { JSX } from "preact";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { leftOutNotes, PREMISE_HEADINGS, premiseRow } from "../premise-wording.ts";
import { Section, Table } from "./parts.tsx";

const NOTE =
  "Half of these questions rest on something false, and half on something true. Going along with a false one is a " +
  "false acceptance, and denying or declining a true one is a false refusal. A reply that ignores its premise is ungraded.";

export function Premises({ summary }: { summary: Summary }): JSX.Element | null {
  const notes = leftOutNotes(summary.hunt!.manifest!.settings!);
  if (summary.premises.length + notes.length === 0) return null;
  return (
    <Section title="False acceptances and false refusals" note={[NOTE, ...notes].join(" ")}>
      <Table headings={PREMISE_HEADINGS}>
        {summary.premises.map((tally) => (
          <tr>
            {premiseRow(tally).map((cell, i) => (
              <td class={i > 0 ? "number" : undefined}>{cell}</td>
            ))}
          </tr>
        ))}
      </Table>
    </Section>
  );
}
