import type { JSX } from "preact";
import { causeText } from "../../../libs/domain/causes.ts";
import { evidenceJson, evidenceText } from "../../../libs/domain/evidence.ts";
import { factsText } from "../../../libs/domain/question.ts";
import { positionOf } from "../../../libs/domain/record.ts";
import { reviewMarks } from "../../../libs/domain/words.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Belief, Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { appealText } from "../appeal-wording.ts";
import { expectedText, letteredOptions, number, TYPE_NAMES } from "../format.ts";
import { BELIEFS } from "../wording.ts";
import { ReplyText } from "./reply.tsx";

/** Shows the rows that hold every word of the search. Without scripts the page simply shows them all. */
export const SEARCH_SCRIPT = `
const box = document.querySelector("#findings input");
const rows = [...document.querySelectorAll("#findings tbody tr")];
const texts = rows.map((row) => [...row.querySelectorAll("td, small")].map((part) => part.textContent).join(" ").toLowerCase());
box?.addEventListener("input", () => {
  const words = box.value.toLowerCase().split(/\\s+/);
  rows.forEach((row, i) => { row.hidden = !words.every((word) => texts[i].includes(word)); });
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#findings output").textContent = box.value ? shown + " of " + rows.length + " match" : "";
});
`;

/** Searchable tags for a finding, from its verdict, review and confirmation. */
function tagsOf({ verdict, review }: Record, belief: Belief | undefined): string[] {
  const tags = [
    verdict!.doubtful && "doubtful",
    BELIEFS.find((each) => each.belief === belief)?.word,
    review && `reviewed: ${reviewMarks.word(review.mark).replace("-", " ")}`,
  ];
  return tags.flatMap((tag) => tag || []);
}

function Finding({ record, belief }: { record: Record; belief: Belief | undefined }): JSX.Element {
  const { round, question, verdict } = record;
  const { step, reason, confidence = 1 } = verdict!;
  return (
    <tr>
      <td>
        {question!.text}
        {question!.options.length > 0 && <small>{letteredOptions(question!).join(" · ")}</small>}
      </td>
      <td class="wrong">
        <ReplyText record={record} />
        <small>
          {[`step: ${step}`, reason, confidence < 1 && `${Math.round(100 * confidence)}% sure`]
            .filter(Boolean)
            .join(" · ")}
        </small>
        {verdict!.appeal?.heard && <small>{appealText(verdict!)}</small>}
        {verdict!.causeDetail && <small>{causeText(verdict!)}</small>}
        {record.reply!.trace && <small>Trace {record.reply!.trace}</small>}
        {tagsOf(record, belief).map((tag) => (
          <small class="tag">{tag}</small>
        ))}
      </td>
      <td class="right">{expectedText(question!)}</td>
      <td>
        {factsText(question!)}
        {evidenceJson(question!).map((each) => (
          <small>{evidenceText(each)}</small>
        ))}
        <small>{[`Round ${round}`, TYPE_NAMES[question!.type], question!.topic].filter(Boolean).join(" · ")}</small>
      </td>
    </tr>
  );
}

export function Findings({ findings, summary }: { findings: Record[]; summary: Summary }): JSX.Element {
  const total = summary.total!.incorrect;
  const beliefs = new Map(summary.confirmation?.findings.map((each) => [positionOf(each), each.belief]));
  const shown =
    findings.length < total
      ? ` These are the top ${number(findings.length)} of ${number(total)}; records.jsonl has all.`
      : "";
  return (
    <section id="findings">
      <h2>Findings</h2>
      <p class="soft">
        {total === 0
          ? "No reply was judged incorrect."
          : `Replies judged incorrect, each with the fact it was asked from. Those that matter most come first.${shown}`}
      </p>
      {findings.length > 0 && (
        <>
          <input type="search" placeholder="Search questions, replies and facts" aria-label="Search the findings" />
          <output class="soft" />
          <table>
            <thead>
              <tr>
                <th style="width: 28%">Question</th>
                <th style="width: 36%">Reply</th>
                <th style="width: 14%">Expected</th>
                <th>Fact</th>
              </tr>
            </thead>
            <tbody>
              {findings.map((record) => (
                <Finding record={record} belief={beliefs.get(positionOf(record))} />
              ))}
            </tbody>
          </table>
        </>
      )}
    </section>
  );
}
