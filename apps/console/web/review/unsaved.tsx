import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../../../../libs/errors.ts";
import { counted } from "../../../../libs/text/prose.ts";
import { useCell } from "../cell.ts";
import { singleClick } from "../ui/form.tsx";
import { ReviewLine } from "./finding.tsx";
import { Conflict, keyOf, outbox, type Save } from "./outbox.ts";

addEventListener("beforeunload", (event) => {
  if (outbox.saves.value.length > 0 || outbox.drafts.value.size > 0) event.preventDefault();
});

function Whose({ name, record, review }: { name: string } & Pick<Save, "record" | "review">): JSX.Element {
  return (
    <div>
      <small>{name}</small>
      {review ? <ReviewLine record={record} review={review} /> : <p>No review</p>}
    </div>
  );
}

function Failed({ save }: { save: Save }): JSX.Element {
  const { record, review, failure } = save;
  const conflict = failure instanceof Conflict;
  return (
    <section aria-label={record.question!.text}>
      <b>{record.question!.text}</b>
      <p role="alert">{messageOf(failure)}</p>
      {conflict && <Whose name="Theirs" record={record} review={failure.theirs} />}
      <Whose name="Yours" record={record} review={review} />
      <div class="actions end">
        <button type="button" class="button" onClick={singleClick(() => outbox.discard(save))}>
          {conflict ? "Keep theirs" : "Discard"}
        </button>
        <button type="button" class="button" onClick={singleClick(() => outbox.retry(save))}>
          {conflict ? "Replace with mine" : "Try again"}
        </button>
      </div>
    </section>
  );
}

/** The heading takes the focus, so that a key meant for the next finding presses no button. */
function Failures({ failed }: { failed: Save[] }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const show = (): void => dialog.current?.showModal();
  useLayoutEffect(show, []);
  const title = `${counted(failed.length, "decision")} not saved`;
  const errors = failed.filter(({ failure }) => !(failure instanceof Conflict));
  const retryAll = (): void => {
    for (const save of errors) outbox.retry(save);
  };
  return (
    <dialog ref={dialog} class="unsaved" aria-label={title} onCancel={(event) => event.preventDefault()} onClose={show}>
      <div class="form">
        <h2 tabIndex={-1} autofocus>
          {title}
        </h2>
        {errors.length > 1 && (
          <div class="actions">
            <button type="button" class="button primary" onClick={retryAll}>
              Try all again
            </button>
          </div>
        )}
        {failed.map((save) => (
          <Failed key={keyOf(save.record)} save={save} />
        ))}
      </div>
    </dialog>
  );
}

export function Unsaved(): JSX.Element {
  const saves = useCell(outbox.saves);
  const failed = saves.filter(({ failure }) => failure);
  const waiting = saves.length - failed.length;
  return (
    <>
      {waiting > 0 && <div class="notice late" role="status">{`Saving ${counted(waiting, "decision")}…`}</div>}
      {failed.length > 0 && <Failures failed={failed} />}
    </>
  );
}
