import type { JSX } from "preact";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { hopsName, percent, signedPercent, TYPE_NAMES, topicRows } from "../format.ts";
import { whereMeasured } from "../wording.ts";
import { Section, TALLY_HEADINGS, Table, TallyCells } from "./parts.tsx";

const measured = (summary: Summary): string => `Measured ${whereMeasured(summary)}.`;

export function Kinds({ summary }: { summary: Summary }): JSX.Element {
  const { types, hops } = summary.rounds[0]!;
  const byType = (own: typeof types, nested: boolean): JSX.Element[] =>
    own.map(({ type, tally }) => (
      <tr>
        <td class={nested ? "nested" : undefined}>{TYPE_NAMES[type]}</td>
        <TallyCells tally={tally!} />
      </tr>
    ));
  return (
    <Section
      title={hops.length > 1 ? "Accuracy by type and hops" : "Accuracy by type"}
      note={measured(summary) + (hops.length > 1 ? " A question of two hops joins two facts." : "")}
    >
      <Table headings={["Questions", ...TALLY_HEADINGS]}>
        {byType(types, false)}
        {hops.length > 1 &&
          hops.map((each) => (
            <>
              <tr>
                <td>{hopsName(each.hops)}</td>
                <TallyCells tally={each.tally!} />
              </tr>
              {types.length > 1 && byType(each.types, true)}
            </>
          ))}
      </Table>
    </Section>
  );
}

export function Topics({ summary }: { summary: Summary }): JSX.Element {
  const last = summary.rounds.findLast(({ closed }) => closed)?.round ?? 0;
  const later = last > 0 ? [`In round ${last}`, "Change"] : [];
  return (
    <Section
      title={summary.domains.length > 0 ? "Accuracy by domain and topic" : "Accuracy by topic"}
      note={measured(summary) + (summary.rounds.length > 1 ? " The errors are those of all rounds." : "")}
    >
      <Table headings={["Topic", ...TALLY_HEADINGS, ...later, "Errors"]}>
        {topicRows(summary).map(({ row: { name, firstRound, total, rounds }, nested }) => {
          const [before, after] = [firstRound!.accuracy, rounds[last]?.accuracy];
          const change = before && after !== undefined ? after / before - 1 : undefined;
          return (
            <tr>
              <td class={nested ? "nested" : undefined}>{name}</td>
              <TallyCells tally={firstRound!} />
              {last > 0 && [percent(after), signedPercent(change)].map((figure) => <td class="number">{figure}</td>)}
              <td class="number">{number(total!.incorrect)}</td>
            </tr>
          );
        })}
      </Table>
    </Section>
  );
}

export function Relations({ summary: { relations } }: { summary: Summary }): JSX.Element {
  return (
    <Section
      title="Kinds of fact asked most"
      note="Over all rounds. They differ in their mix of questions, so a low accuracy alone does not make a weak spot."
    >
      <details>
        <summary>{`Show ${relations.length}`}</summary>
        <Table headings={["Kind of fact", ...TALLY_HEADINGS]}>
          {relations.map(({ label, tally }) => (
            <tr>
              <td>{label}</td>
              <TallyCells tally={tally!} />
            </tr>
          ))}
        </Table>
      </details>
    </Section>
  );
}
