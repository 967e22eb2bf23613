import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { reviewMarks } from "../../../libs/domain/words.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Belief } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted } from "../../../libs/text/prose.ts";
import { followUpsOf } from "../appeal-wording.ts";
import { replyParts, TYPE_NAMES } from "../format.ts";
import { askedText, evidenceOf, rightAnswer, ticketText } from "../ticket.ts";
import { BELIEFS } from "../wording.ts";
import { Terms } from "./parts.tsx";
import { MarkedReply } from "./reply.tsx";

/** The flags by which a ticket's command finds the hunt, such as --server and its address. */
export const CommandFlags = createContext<string[]>([]);

const Turn = ({ who, children }: { who: string; children: ComponentChildren }): JSX.Element => (
  <div class={`turn turn-${who.split(" ")[0]!.toLowerCase()}`}>
    <small>{who}</small> <div>{children}</div>
  </div>
);

function Passages({ record: { reply, verdict } }: { record: Record }): JSX.Element | null {
  if (reply!.passages.length === 0) return reply!.reportsPassages ? <small>No passage was retrieved.</small> : null;
  const { passage: deciding, quote = "" } = verdict!.causeDetail ?? {};
  return (
    <details class="passages">
      <summary>{counted(reply!.passages.length, "retrieved passage")}</summary>
      <ol>
        {reply!.passages.map((text, i) => {
          const at = quote && i + 1 === deciding ? text.indexOf(quote) : -1;
          return <li>{at < 0 ? text : [text.slice(0, at), <mark>{quote}</mark>, text.slice(at + quote.length)]}</li>;
        })}
      </ol>
    </details>
  );
}

/** The static page does the same in its script. The text is selected too, for a page that may not use the clipboard. */
async function copy({ currentTarget: button }: { currentTarget: HTMLButtonElement }): Promise<void> {
  const text = button.parentElement!.querySelector("pre")!;
  text.closest("details")!.open = true;
  getSelection()!.selectAllChildren(text);
  await navigator.clipboard.writeText(text.textContent!);
  button.textContent = "Copied";
}

interface Props {
  record: Record;
  mend?: string | undefined;
  belief?: Belief | undefined;
}

export function Finding({ record, mend = "", belief }: Props): JSX.Element {
  const { round, slot, question, reply, verdict, review } = record;
  const held = BELIEFS.find((each) => each.belief === belief);
  const evidence = evidenceOf(record);
  const followUps = followUpsOf(verdict!).map(({ question, reply }) => `\n“${question}” “${reply}”`);
  const terms = {
    ...evidence,
    Appeal: evidence.Appeal + followUps.join(""),
    Wording: question!.wording === "alias" && `The question uses another name of ${question!.facts[0]!.subjectLabel}.`,
    "Asked in other ways": held && `${held.word}: ${held.meaning}`,
    Doubtful: verdict!.doubtful && !review && "The judge was unsure. A person should check this one.",
    Review: review && [reviewMarks.word(review.mark).replace("-", " "), review.note].filter(Boolean).join(": "),
  };
  const type = question!.premise?.holds ? "A question with nothing false in it" : TYPE_NAMES[question!.type];
  const judged = `judged by the rule “${verdict!.step}”${verdict!.reason && `: ${verdict!.reason}`}`;
  return (
    <article class="case">
      <div class="talk">
        <Turn who="Asked">{askedText(question!)}</Turn>
        {reply!.earlier && [
          <Turn who="First reply">{reply!.earlier.text}</Turn>,
          <Turn who="Then told">{question!.secondTurn}</Turn>,
        ]}
        <Turn who="Replied">
          {verdict!.span && !replyParts(record)[1] ? (
            <mark>
              <MarkedReply record={record} />
            </mark>
          ) : (
            <MarkedReply record={record} />
          )}
        </Turn>
        <Turn who="Right answer">{rightAnswer(question!)}</Turn>
      </div>
      <div>
        <Terms terms={terms} />
        <Passages record={record} />
        <small>{[type, question!.topic, `record ${round}/${slot}`, judged].filter(Boolean).join(" · ")}</small>
      </div>
      <div class="ticket">
        <button type="button" onClick={copy}>
          Copy as a ticket
        </button>
        <details>
          <summary>Show the ticket and the command that asks it again</summary>
          <pre>{ticketText(record, mend, useContext(CommandFlags))}</pre>
        </details>
      </div>
    </article>
  );
}
