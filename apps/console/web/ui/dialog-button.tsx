import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../hooks.ts";
import { Dialog, type Values } from "./form.tsx";
import { Icon, type IconName } from "./icons.tsx";

interface DialogButtonProps {
  label: string;
  icon: IconName;
  /** The dialog's title. It also names the button where a table has several with one label. */
  title?: string;
  confirm: string;
  danger?: boolean;
  /** For a table's row. */
  quiet?: boolean;
  onSend(values: Values): Promise<unknown>;
  children: ComponentChildren;
}

function Asking({ onClose, ...props }: DialogButtonProps & { onClose(): void }): JSX.Element {
  const { label, title = label, confirm, danger = false, onSend, children } = props;
  const action = useAction();
  return (
    <Dialog
      {...{ title, confirm, danger, action, onClose }}
      onSend={(values) => action.run(() => onSend(values).then(onClose))}
    >
      {children}
    </Dialog>
  );
}

/** A button that opens a dialog, which closes once its work has succeeded. */
export function DialogButton(props: DialogButtonProps): JSX.Element {
  const { label, icon, title, quiet } = props;
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        class={quiet ? "button quiet" : "button"}
        aria-label={quiet ? title : undefined}
        onClick={() => setOpen(true)}
      >
        <Icon name={icon} /> {label}
      </button>
      {open && <Asking {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

export function DeleteButton(props: {
  name: string;
  quiet?: boolean;
  onSend(): Promise<unknown>;
  children: string;
}): JSX.Element {
  return (
    <DialogButton {...props} label="Delete" icon="cross" title={`Delete ${props.name}`} confirm="Delete it" danger>
      <p class="soft">{props.children}</p>
    </DialogButton>
  );
}
