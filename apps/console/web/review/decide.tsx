import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { factSentence } from "../../../../libs/domain/question.ts";
import { takesOtherAnswers } from "../../../../libs/kinds/index.ts";
import { type Record, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Review, ReviewMark } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { sourceLinks } from "../../sources.ts";
import { may } from "../access/caller.ts";
import { Dialog, Input, Radios, singleClick } from "../ui/form.tsx";
import { MARKS, markName } from "./marks.tsx";
import type { Decision, Queue, QueueItem } from "./queue.ts";

const MAX_NOTE_CHARS = 2000;
const MAX_ANSWER_CHARS = 200;

/** Later hunts learn from these decisions, so they must say which answer is right, or which fact is wrong. */
const needsDetail = (mark: ReviewMark, { question, verdict }: Record): boolean =>
  (mark === ReviewMark.WRONG_VERDICT && takesOtherAnswers(question!) && verdict!.kind !== VerdictKind.CORRECT) ||
  (mark === ReviewMark.WRONG_FACT && question!.facts.length > 1);

interface DetailProps {
  mark: ReviewMark;
  record: Record;
  /** The record's review, if it has this mark already. */
  earlier: Review | undefined;
  onSend(decision: Decision): void;
  onClose(): void;
}

function Detail({ mark, record: { question, reply }, earlier, onSend, onClose }: DetailProps): JSX.Element {
  const isFact = mark === ReviewMark.WRONG_FACT;
  const facts = question!.facts.map((fact, i) => ({ value: i + 1, label: factSentence(fact) }));
  const said = reply!.text.trim();
  return (
    <Dialog
      title={isFact ? "Which fact is wrong?" : "Which answer is right?"}
      confirm="Save"
      onClose={onClose}
      onSend={(values) => onSend({ mark, answer: values.text("answer"), fact: values.number("fact") ?? 0 })}
    >
      {isFact ? (
        <Radios
          label="Fact"
          name="fact"
          choices={[...facts, { value: 0, label: "All of them" }]}
          start={earlier?.fact ?? 1}
          hint="Later hunts no longer ask it."
        />
      ) : (
        <Input
          label="Answer"
          name="answer"
          start={earlier?.answer || (said.length <= MAX_ANSWER_CHARS && !said.includes("\n") ? said : "")}
          required
          pattern=".*\S.*"
          maxLength={MAX_ANSWER_CHARS}
          hint="Later hunts accept it as another name of the answer."
        />
      )}
    </Dialog>
  );
}

interface Key {
  /** The first is the one shown. */
  keys: string[];
  press(): void;
  off?: boolean;
  /** Whether holding the key down repeats the action. */
  repeats?: boolean;
}

/** Shortcuts work anywhere on the page except in a field or a dialog. */
function useKeys(bindings: Key[]): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const typing = (event.target as Element).closest("input, select, textarea") ?? document.querySelector(":modal");
      if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
      const binding = bindings.find(({ keys }) => keys.includes(event.key.toLowerCase()));
      if (!binding || binding.off) return;
      event.preventDefault();
      if (binding.repeats || !event.repeat) binding.press();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

interface DecideProps {
  queue: Queue;
  /** Undefined at the end of the queue. */
  entry: QueueItem | undefined;
  /** A note that is typed and not saved. */
  draft: string | undefined;
  canUndo: boolean;
}

export function Decide({ queue, entry, draft, canUndo }: DecideProps): JSX.Element {
  const { record, review } = entry ?? {};
  const note = useRef<HTMLInputElement>(null);
  const [detailing, setDetailing] = useState<{ mark: ReviewMark; record: Record }>();
  const readOnly = !may("reviews", "reviewRecord");
  const locked = readOnly || !record;

  function choose(mark: ReviewMark): void {
    if (record && needsDetail(mark, record)) setDetailing({ mark, record });
    else queue.decide({ mark });
  }
  const marks = MARKS.map((each, i) => ({
    ...each,
    name: record ? markName(each.mark, record) : each.name,
    keys: [String(i + 1)],
    off: locked,
    press: () => choose(each.mark),
  }));
  const source = record?.question?.facts.map((fact) => sourceLinks(fact).subject).findLast(Boolean);
  const tools = [
    { name: "Previous", keys: ["k", "arrowleft"], repeats: true, press: () => queue.move(-1) },
    { name: "Next", keys: ["j", "arrowright"], repeats: true, press: () => queue.move(1) },
    { name: "Undo", keys: ["u"], off: !canUndo, press: () => queue.undo() },
    { name: "Withdraw", keys: ["0"], off: locked || !review, press: () => queue.withdraw() },
    { name: "Source", keys: ["s"], off: !source, press: () => void open(source, "_blank", "noopener,noreferrer") },
  ];
  useKeys([...marks, ...tools, { keys: ["n"], press: () => note.current!.focus() }]);

  return (
    <div class="decide">
      <fieldset class="marks" aria-label="Decision" disabled={locked}>
        {marks.map(({ mark, name, meaning, keys: [key], press }) => (
          <button
            key={mark}
            type="button"
            aria-pressed={review?.mark === mark}
            aria-keyshortcuts={key}
            onClick={singleClick(press)}
            onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
          >
            <kbd>{key}</kbd>
            <b>{name}</b>
            <small>{meaning}</small>
          </button>
        ))}
      </fieldset>
      <div class="tools">
        <input
          ref={note}
          aria-label="Note"
          aria-keyshortcuts="n"
          placeholder={readOnly ? "Your role cannot review" : "Add a note (N)"}
          disabled={locked}
          maxLength={MAX_NOTE_CHARS}
          value={draft ?? review?.note ?? ""}
          onInput={({ currentTarget }) => queue.typeNote(currentTarget.value)}
          onBlur={() => queue.saveNote()}
          onKeyDown={({ key, currentTarget }) => (key === "Enter" || key === "Escape") && currentTarget.blur()}
        />
        {tools.map(({ name, keys: [key], off, repeats, press }) => (
          <button
            key={name}
            type="button"
            class="button quiet"
            disabled={off}
            aria-keyshortcuts={key}
            onClick={repeats ? press : singleClick(press)}
          >
            <kbd>{key}</kbd> {name}
          </button>
        ))}
      </div>
      {detailing && detailing.record === record && (
        <Detail
          {...detailing}
          earlier={review?.mark === detailing.mark ? review : undefined}
          onSend={(decision) => {
            setDetailing(undefined);
            queue.decide(decision);
          }}
          onClose={() => setDetailing(undefined)}
        />
      )}
    </div>
  );
}
