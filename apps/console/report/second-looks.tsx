// Report sections on confirmation (asking findings again) and human review.
import type { JSX } from "preact";
import { Belief, type Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted, number } from "../../../libs/text/prose.ts";
import { percent } from "../format.ts";
import { BELIEFS, countBelief, marksText, whereMeasured } from "../wording.ts";
import { Section, TALLY_HEADINGS, Table, TallyCells } from "./parts.tsx";

export function Beliefs({ summary }: { summary: Summary }): JSX.Element {
  const confirmation = summary.confirmation!;
  const { length } = confirmation.findings;
  const shares = BELIEFS.map((each) => ({ ...each, count: countBelief(confirmation, each.belief) })).filter(
    ({ belief, count }) => belief !== Belief.UNTESTED || count > 0,
  );
  return (
    <Section
      title="False beliefs or guesses"
      note={`${counted(length, "finding")} asked again in the other types, with ${counted(confirmation.questions, "question")} that count in no round.`}
    >
      <div class="shares" aria-hidden="true">
        {shares.map(({ word, count }) => count > 0 && <span class={`belief-${word}`} style={{ flexGrow: count }} />)}
      </div>
      <div class="tiles">
        {shares.map(({ word, meaning, count }) => (
          <div>
            <span class={`swatch belief-${word}`} />
            <b>{`${number(count)} ${word}`}</b> <span class="soft">{length > 0 && percent(count / length)}</span>
            <small>{meaning}</small>
          </div>
        ))}
      </div>
    </Section>
  );
}

export function Review({ summary }: { summary: Summary }): JSX.Element {
  const after = summary.afterReview!;
  const rows = [
    { name: "Before review", first: summary.rounds[0]!.tally!, total: summary.total! },
    { name: "After review", first: after.firstRound!, total: after.total! },
  ];
  return (
    <Section
      title="Review"
      note={`${marksText(after)}. Accuracy is measured ${whereMeasured(summary)}. The other sections show the judge's verdicts.`}
    >
      <Table headings={["Figures", ...TALLY_HEADINGS, "Errors found"]}>
        {rows.map(({ name, first, total }) => (
          <tr>
            <td>{name}</td>
            <TallyCells tally={first} />
            <td class="number">{number(total.incorrect)}</td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}
