// The report's section on a hunt in customers' words.
import type { JSX } from "preact";
import type { Wordings as Figures } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { wordingsText } from "../wordings-text.ts";
import { Section, TALLY_HEADINGS, Table, TallyCells } from "./parts.tsx";
import { RepliedAndExpected } from "./reply.tsx";

export function Wordings({ figures }: { figures: Figures }): JSX.Element {
  return (
    <Section title="Wordings">
      <Table headings={["Wording", ...TALLY_HEADINGS]}>
        {figures.tallies.map(({ wording, tally }) => (
          <tr>
            <td>{wording}</td>
            <TallyCells tally={tally!} />
          </tr>
        ))}
      </Table>
      <p>{wordingsText(figures)}</p>
      <ol class="top-findings">
        {figures.facts.map(({ right, wrong }) => (
          <li key={`${wrong!.round}/${wrong!.slot}`}>
            {wrong!.question!.text}
            <small>
              <RepliedAndExpected record={wrong!} />
              {` · right when asked “${right!.question!.text}”`}
            </small>
          </li>
        ))}
      </ol>
    </Section>
  );
}
