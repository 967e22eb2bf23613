// The buttons and keys that decide the record at the cursor.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { factSentence } from "../../../../libs/domain/question.ts";
import { isOpenEnded } from "../../../../libs/kinds/index.ts";
import { type Record, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { may } from "../access/caller.ts";
import { sourceLinks } from "../sources.ts";
import { Dialog, Input, Radios } from "../ui/form.tsx";
import { MARKS, markName } from "./marks.tsx";
import type { Decision, Entry, Queue } from "./queue.ts";

const MAX_NOTE_CHARS = 2000;
const MAX_ANSWER_CHARS = 200;

/** Later hunts learn from these decisions, so they must say which answer is right, or which fact is wrong. */
const needsDetail = (mark: ReviewMark, { question, verdict }: Record): boolean =>
  (mark === ReviewMark.WRONG_VERDICT && isOpenEnded(question!) && verdict!.kind !== VerdictKind.CORRECT) ||
  (mark === ReviewMark.WRONG_FACT && question!.facts.length > 1);

interface DetailProps {
  mark: ReviewMark;
  record: Record;
  onSend(decision: Decision): void;
  onClose(): void;
}

function Detail({ mark, record: { question, reply }, onSend, onClose }: DetailProps): JSX.Element {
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
          hint="Later hunts no longer ask it."
        />
      ) : (
        <Input
          label="Answer"
          name="answer"
          start={said.length <= MAX_ANSWER_CHARS && !said.includes("\n") ? said : ""}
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
  /** Holding it down repeats it. */
  repeats?: boolean;
}

/** Keys work anywhere on the page but in a field or a dialog. */
function useKeys(bindings: Key[]): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const typing = (event.target as Element).closest("input, select, textarea, dialog");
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

export function Decide({ queue, entry, canUndo }: { queue: Queue; entry: Entry; canUndo: boolean }): JSX.Element {
  const { record, review } = entry;
  const note = useRef<HTMLInputElement>(null);
  const [detailing, setDetailing] = useState<ReviewMark>();
  useLayoutEffect(() => {
    note.current!.value = review?.note ?? "";
    setDetailing(undefined);
  }, [record]);

  function decide(decision: Decision): void {
    setDetailing(undefined);
    queue.decide({ ...decision, note: note.current!.value.trim() });
  }
  const readOnly = !may("reviews", "reviewRecord");
  const marks = MARKS.map((each, i) => ({
    ...each,
    name: markName(each.mark, record),
    keys: [String(i + 1)],
    off: readOnly,
    press: () => (needsDetail(each.mark, record) ? setDetailing(each.mark) : decide({ mark: each.mark })),
  }));
  const source = record.question!.facts.map((fact) => sourceLinks(fact).subject).findLast(Boolean);
  const tools = [
    { name: "Previous", keys: ["k", "arrowleft"], repeats: true, press: () => queue.move(-1) },
    { name: "Next", keys: ["j", "arrowright"], repeats: true, press: () => queue.move(1) },
    { name: "Undo", keys: ["u"], off: !canUndo, press: () => queue.undo() },
    {
      name: "Withdraw",
      keys: ["0"],
      off: readOnly || !review,
      press: () => queue.decide({ mark: ReviewMark.WITHDRAWN }),
    },
    { name: "Source", keys: ["s"], off: !source, press: () => void open(source, "_blank", "noopener,noreferrer") },
  ];
  useKeys([...marks, ...tools, { keys: ["n"], press: () => note.current!.focus() }]);

  return (
    <div class="decide">
      <fieldset class="marks" aria-label="Decision" disabled={readOnly}>
        {marks.map(({ mark, name, meaning, keys: [key], press }) => (
          <button key={mark} type="button" aria-pressed={review?.mark === mark} aria-keyshortcuts={key} onClick={press}>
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
          placeholder={readOnly ? "Your role cannot review" : "Add a note first (N)"}
          disabled={readOnly}
          maxLength={MAX_NOTE_CHARS}
          onKeyDown={({ key, currentTarget }) => (key === "Enter" || key === "Escape") && currentTarget.blur()}
        />
        {tools.map(({ name, keys: [key], off, press }) => (
          <button key={name} type="button" class="button quiet" disabled={off} aria-keyshortcuts={key} onClick={press}>
            <kbd>{key}</kbd> {name}
          </button>
        ))}
      </div>
      {detailing && <Detail mark={detailing} record={record} onSend={decide} onClose={() => setDetailing(undefined)} />}
    </div>
  );
}
