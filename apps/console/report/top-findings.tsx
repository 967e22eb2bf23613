import type { JSX } from "preact";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { importanceText, ORDER_NOTE } from "../real-errors.ts";
import { Section } from "./parts.tsx";
import { RepliedAndExpected } from "./reply.tsx";

export function TopFindings({ summary }: { summary: Summary }): JSX.Element {
  const note = `${ORDER_NOTE}${summary.afterReview ? " Reviews are not applied here." : ""}`;
  return (
    <Section title="Errors that matter most" note={note}>
      <ol class="top-findings">
        {summary.topFindings.map((record) => (
          <li key={`${record.round}/${record.slot}`}>
            {record.question!.text}
            <small>
              <RepliedAndExpected record={record} />
              {importanceText(record, summary).map((part) => ` · ${part}`)}
            </small>
          </li>
        ))}
      </ol>
    </Section>
  );
}
