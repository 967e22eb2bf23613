import type { JSX } from "preact";
import type { Coverage, Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { pagesText } from "../wording.ts";
import { Section, Table } from "./parts.tsx";

const HEADINGS = ["Facts", "Questions", "Errors"];

const Row = ({ row: { name, facts, questions, errors }, nested }: { row: Coverage; nested?: boolean }): JSX.Element => (
  <tr class={facts === 0 ? "soft" : undefined}>
    <td class={nested ? "nested" : undefined}>{name}</td>
    {[facts, questions, errors].map((count) => (
      <td class="number">{number(count)}</td>
    ))}
  </tr>
);

export function Pages({ summary }: { summary: Summary }): JSX.Element {
  const failing = summary.pages.filter(({ errors }) => errors > 0);
  const rows = (pages: Coverage[], isShown: (section: Coverage) => boolean): JSX.Element[] =>
    pages.flatMap((page) => [
      <Row row={page} />,
      ...page.sections.filter(isShown).map((each) => <Row row={each} nested />),
    ]);
  return (
    <Section title="Coverage of the documents" note={pagesText(summary)}>
      {failing.length > 0 && (
        <Table headings={["Where the errors are", ...HEADINGS]}>{rows(failing, ({ errors }) => errors > 0)}</Table>
      )}
      <details>
        <summary>Every page and section</summary>
        <Table headings={["Page and section", ...HEADINGS]}>{rows(summary.pages, () => true)}</Table>
      </details>
    </Section>
  );
}
