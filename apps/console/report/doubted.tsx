// The facts of a public graph that the target disputed, each with a link to where it can be checked.
import type { JSX } from "preact";
import { groupBy } from "../../../libs/collections.ts";
import { chainKey, factSentence } from "../../../libs/domain/question.ts";
import { reviewMarks } from "../../../libs/domain/words.ts";
import type { Fact, Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { appealText, DISPUTED_NOTE } from "../appeal-wording.ts";
import { sourceLinks } from "../sources.ts";
import { ReplyText } from "./reply.tsx";

function Source({ fact }: { fact: Fact }): JSX.Element {
  const href = sourceLinks(fact).subject;
  const place = [fact.evidence?.file, fact.evidence?.place].filter(Boolean).join(", ");
  return (
    <div>
      {href ? (
        <a href={href} target="_blank" rel="noopener noreferrer">
          {factSentence(fact)}
        </a>
      ) : (
        factSentence(fact)
      )}
      {place && <small>{place}</small>}
    </div>
  );
}

/** `records` dispute one chain. */
function Doubt({ records }: { records: Record[] }): JSX.Element {
  const [record] = records as [Record];
  const { question, verdict, disputedBy, review } = record;
  const tags = [
    disputedBy > 1 && `disputed by ${disputedBy} targets`,
    records.length > 1 && `in ${records.length} questions`,
    review && `reviewed: ${reviewMarks.word(review.mark).replace("-", " ")}`,
  ];
  return (
    <tr>
      <td>
        {question!.facts.map((fact) => (
          <Source fact={fact} />
        ))}
        {tags.map((tag) => tag && <small class="tag">{tag}</small>)}
      </td>
      <td data-label="Question">{question!.text}</td>
      <td data-label="Reply">
        <ReplyText record={record} />
        <small>{appealText(verdict!)}</small>
      </td>
    </tr>
  );
}

export function Doubted({ disputed, summary }: { disputed: Record[]; summary: Summary }): JSX.Element | null {
  if (disputed.length === 0) return null;
  const total = summary.total!.disputed;
  const shown =
    disputed.length < total
      ? ` These are from ${number(disputed.length)} of ${number(total)} replies; records.jsonl has all.`
      : "";
  const doubts = [...groupBy(disputed, ({ question }) => chainKey(question!.facts)).values()];
  doubts.sort((a, b) => b[0]!.disputedBy - a[0]!.disputedBy || b.length - a.length);
  return (
    <section id="doubted">
      <h2>Disputed facts</h2>
      <p class="soft">{DISPUTED_NOTE + shown}</p>
      <table class="stacked">
        <thead>
          <tr>
            <th style="width: 34%">Fact</th>
            <th style="width: 32%">Question</th>
            <th>Reply</th>
          </tr>
        </thead>
        <tbody>
          {doubts.map((records) => (
            <Doubt records={records} />
          ))}
        </tbody>
      </table>
    </section>
  );
}
