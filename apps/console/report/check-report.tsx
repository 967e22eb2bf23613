// The report.html of `halluhunter check`: the facts that customers were told wrongly, by cause.

import type { JSX } from "preact";
import { groupBy, sum } from "../../../libs/collections.ts";
import { causeName } from "../../../libs/domain/causes.ts";
import type { CheckSummary, WrongFact } from "../../../libs/domain/check-summary.ts";
import { evidenceText } from "../../../libs/domain/evidence.ts";
import { number } from "../../../libs/text/prose.ts";
import { Section, Table } from "./parts.tsx";
import { renderStandalone } from "./standalone.tsx";
import { PAGE_STYLE, STYLE } from "./style.ts";

const FACTS_PER_CAUSE = 200;
const MENDS: Record<string, string> = {
  stale: "These values were once true. Refresh the assistant's index.",
  "mixed-up": "These values belong to a similar item, or to another size or region.",
};

export const checkHeadline = ({ replies, checkedReplies, wrongReplies, claims }: CheckSummary): string =>
  `Replies: ${number(replies)} read, ${number(checkedReplies)} with a claim that the graph decides, ${number(wrongReplies)} wrong. ` +
  `Claims: ${number(claims.supported)} supported, ${number(claims.contradicted)} contradicted, ${number(claims.unchecked)} unchecked.`;

export const wrongFactText = ({ fact }: WrongFact): string =>
  fact.relationLabel.includes("…")
    ? fact.relationLabel.replace("…", () => fact.objectLabel)
    : `${fact.subjectLabel}, ${fact.relationLabel}: ${fact.objectLabel}`;

function Row({ wrong }: { wrong: WrongFact }): JSX.Element {
  return (
    <tr>
      <td>
        <strong>{wrongFactText(wrong)}</strong>
        {wrong.evidence && <div class="soft">{evidenceText(wrong.evidence)}</div>}
        {wrong.examples.map(({ line, span, why }) => (
          <div>
            <span class="soft">Log line {line}: </span>“{span}” <span class="soft">{why}</span>
          </div>
        ))}
      </td>
      <td class="number">{number(wrong.contradicted)}</td>
      <td class="number">{number(wrong.supported)}</td>
    </tr>
  );
}

export function renderCheckReport(summary: CheckSummary): string {
  const { file, graph, gate, wrong } = summary;
  return renderStandalone(
    { title: file, style: STYLE + PAGE_STYLE },
    <main class="report">
      <header class="masthead">
        <div class="brand">HalluHunter</div>
        <h1>{`Fact check of ${file}, against ${graph.split("@")[0]}`}</h1>
        <p>{checkHeadline(summary)}</p>
      </header>
      {gate && <Section title={`Gate: ${gate.state}`} note={gate.reasons.join(" ")} />}
      {[...groupBy(wrong, ({ cause = "" }) => cause)].map(([cause, facts]) => (
        <Section
          title={`${causeName(cause)}: ${number(sum(facts.map(({ contradicted }) => contradicted)))}`}
          note={MENDS[cause] ?? ""}
        >
          <Table headings={["Fact", "Told wrongly", "Told rightly"]}>
            {facts.slice(0, FACTS_PER_CAUSE).map((each) => (
              <Row wrong={each} />
            ))}
          </Table>
          {facts.length > FACTS_PER_CAUSE && <p class="soft">summary.json has all {number(facts.length)} facts.</p>}
        </Section>
      ))}
    </main>,
  );
}
