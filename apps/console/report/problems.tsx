import type { JSX } from "preact";
import { causeText, unexplainedText } from "../../../libs/domain/causes.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted } from "../format.ts";
import { Section } from "./parts.tsx";
import { RepliedAndExpected } from "./reply.tsx";

export function Problems({ summary: { problems, total } }: { summary: Summary }): JSX.Element {
  return (
    <Section title="Problems" note={`Findings grouped by cause. ${unexplainedText(problems, total!.incorrect)}`}>
      <ol class="top-findings">
        {problems.map(({ key, title, mend, findings, examples: [example] }) => (
          <li key={key}>
            <b>{title}</b> {mend}
            <small>{`${key} · ${counted(findings, "finding")}`}</small>
            {example && (
              <small>
                For example: “{example.question!.text}” · <RepliedAndExpected record={example} />
                {example.verdict!.causeDetail && ` · ${causeText(example.verdict!)}`}
              </small>
            )}
          </li>
        ))}
      </ol>
    </Section>
  );
}
