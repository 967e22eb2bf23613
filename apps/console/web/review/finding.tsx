import type { JSX } from "preact";
import { causeText } from "../../../../libs/domain/causes.ts";
import { factsText } from "../../../../libs/domain/question.ts";
import { type Record, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { appealText, followUpsOf } from "../../appeal-wording.ts";
import { clip, expectedText, optionLetter } from "../../format.ts";
import { ReplyText } from "../../report/reply.tsx";
import { LINKS } from "../links.ts";
import { momentText } from "../ui/page.tsx";
import { Passages } from "../ui/passages.tsx";
import { aboutQuestion, Chain, VerdictBadge } from "../ui/question.tsx";
import { Explained } from "../ui/terms.tsx";
import { MarkBadge } from "./marks.tsx";
import type { QueueItem } from "./queue.ts";

const SHOWN_ALIASES = 8;
const SHOWN_FOLLOW_UP_CHARS = 200;
const REPLY_CHARS = 280;

export function ReviewLine({ record, review }: Pick<QueueItem, "record" | "review">): JSX.Element | null {
  if (!review) return null;
  const { reviewer, time, answer, fact, note } = review;
  const details = [reviewer, time && momentText(time), answer && `accepts “${answer}”`, fact && `fact ${fact}`, note];
  return (
    <p class="reviewed">
      <MarkBadge record={record} review={review} />
      <span class="soft">{details.filter(Boolean).join(" · ")}</span>
    </p>
  );
}

function Appeal({ record: { verdict, disputedBy } }: { record: Record }): JSX.Element | null {
  const text = appealText(verdict!);
  if (!text) return null;
  return (
    <section aria-label="Appeal">
      <h3>
        <Explained text="On appeal" />
      </h3>
      <p>
        {text}
        {disputedBy > 1 && ` ${disputedBy} targets dispute this.`}
      </p>
      {followUpsOf(verdict!).map(({ question, reply }) => (
        <p key={question} class="soft">
          {question} <b>{clip(reply, SHOWN_FOLLOW_UP_CHARS)}</b>
        </p>
      ))}
    </section>
  );
}

/** Shows everything that a reviewer needs to decide one record. */
export function Finding({ entry }: { entry: Pick<QueueItem, "record" | "review"> }): JSX.Element {
  const { record, review } = entry;
  const question = record.question!;
  const { kind, choice, step, reason } = record.verdict!;
  return (
    <article class="finding" aria-label="Finding">
      <header>
        <small>
          <Explained text={aboutQuestion(question, record.round)} /> ·{" "}
          <a href={LINKS.record(record)}>Open this record</a>
        </small>
        <VerdictBadge verdict={record.verdict!} />
      </header>
      <h2>{question.text}</h2>
      <ReviewLine record={record} review={review} />
      {question.options.length > 0 && (
        <ol class="options">
          {question.options.map((option, i) => {
            const letter = optionLetter(i);
            const tone = letter === question.expected ? "success" : letter === choice ? "danger" : undefined;
            return (
              <li key={letter} class={tone}>
                <b>{letter}</b> {option}
              </li>
            );
          })}
        </ol>
      )}
      <div class="answers">
        <section class={kind === VerdictKind.INCORRECT ? "danger" : undefined} aria-label="Reply">
          <h3>Reply</h3>
          <p>
            <ReplyText record={record} length={REPLY_CHARS} />
          </p>
          {record.reply!.text.length > REPLY_CHARS && (
            <details>
              <summary>The whole reply</summary>
              <p>
                <ReplyText record={record} />
              </p>
            </details>
          )}
        </section>
        <section class="success" aria-label="Expected">
          <h3>Expected</h3>
          <p>{expectedText(question)}</p>
          {question.aliases.length > 0 && <small>Or {question.aliases.slice(0, SHOWN_ALIASES).join(" · ")}</small>}
        </section>
      </div>
      <div>
        <h3>According to the graph</h3>
        {question.premise?.invented ? (
          <p>{factsText(question)}.</p>
        ) : (
          <Chain facts={question.facts} wrong={review?.mark === ReviewMark.WRONG_FACT ? review.fact : undefined} />
        )}
      </div>
      {record.verdict!.causeDetail && (
        <section aria-label="Cause">
          <h3>Cause</h3>
          <p>{causeText(record.verdict!)}</p>
        </section>
      )}
      <Passages reply={record.reply!} />
      <Appeal record={record} />
      <details>
        <summary>The prompt, and how the reply was judged</summary>
        <pre>{question.prompt}</pre>
        {record.reply!.reasoning && <pre>Its reasoning: {record.reply!.reasoning}</pre>}
        <pre>
          Judged by the step “{step}”{reason && `: ${reason}`}
        </pre>
      </details>
    </article>
  );
}
