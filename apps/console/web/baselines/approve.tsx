import type { JSX } from "preact";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import { DialogButton } from "../ui/dialog-button.tsx";
import { Input, type Values } from "../ui/form.tsx";
import { NAME_FIELD } from "../ui/live.tsx";

export function ApproveBaseline({ huntId, onDone }: { huntId: string; onDone(): void }): JSX.Element | null {
  if (!may("gates", "approveBaseline")) return null;
  const approve = (values: Values): Promise<void> =>
    api.gates.approveBaseline({ huntId, name: values.text("name"), note: values.text("note") }).then(onDone);
  return (
    <DialogButton label="Approve as baseline" icon="flag" confirm="Approve" onSend={approve}>
      <p class="soft">
        A baseline is the standard for later runs of the same questions. Their gate fails if they drop from it.
      </p>
      <Input
        label="Name"
        name="name"
        required
        placeholder="production"
        {...NAME_FIELD}
        hint="It replaces a baseline of the same name."
      />
      <Input label="Why it is approved" name="note" maxLength={500} />
    </DialogButton>
  );
}
