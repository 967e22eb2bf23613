import type { JSX } from "preact";
import { verdictKinds } from "../../../libs/domain/words.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { expectedText, letteredOptions, ungraded } from "../format.ts";
import { clusterText, ungradedAdvice, ungradedText, whyUngraded } from "../wording.ts";
import { Section } from "./parts.tsx";
import { ReplyText } from "./reply.tsx";

const REPLY_CHARS = 300;

export function Ungraded({ summary, inConsole }: { summary: Summary; inConsole: boolean }): JSX.Element {
  const { ungradedClusters, ungradedExamples: examples, total } = summary;
  const shown = examples.length < ungraded(total!) && `These are ${number(examples.length)} of them.`;
  return (
    <Section
      id="ungraded"
      title="Ungraded replies"
      note={[ungradedText(summary), ungradedAdvice(summary, inConsole), shown].filter(Boolean).join(" ")}
    >
      {ungradedClusters.map((cluster) => (
        <p class="cluster">{clusterText(cluster)}</p>
      ))}
      <table class="ungraded stacked">
        <thead>
          <tr>
            {["Question", "Reply", "Expected", "Verdict"].map((heading) => (
              <th>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {examples.map((record) => (
            <tr>
              <td>
                {record.question!.text}
                <small>{letteredOptions(record.question!).join(" · ")}</small>
              </td>
              <td data-label="Reply">
                <ReplyText record={record} length={REPLY_CHARS} />
              </td>
              <td class="right" data-label="Expected">
                {expectedText(record.question!)}
              </td>
              <td data-label="Verdict">
                {verdictKinds.word(record.verdict!.kind)}
                <small>{whyUngraded(record, REPLY_CHARS)}</small>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
