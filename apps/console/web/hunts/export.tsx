import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import { ExportFormat } from "../../../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { CommandFlags } from "../../report/finding.tsx";
import { reportOf } from "../../report/load.ts";
import { api } from "../api.ts";
import { type Action, useAction } from "../hooks.ts";
import { Dialog, Select, type Values } from "../ui/form.tsx";
import { Icon } from "../ui/icons.tsx";

const FORMATS = [
  { value: "csv", label: "CSV", format: ExportFormat.CSV },
  { value: "jsonl", label: "JSON Lines", format: ExportFormat.JSONL },
];

const SCOPES = [
  { value: "records", label: "All" },
  { value: "findings", label: "Findings (the wrong replies)" },
];

function save(name: string, parts: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(parts));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

async function download(huntId: string, values: Values): Promise<void> {
  const { value: extension, format } = FORMATS.find(({ value }) => value === values.text("format"))!;
  const scope = values.text("scope");
  // A browser may keep blobs on disk, but never strings.
  // Without a byte-order mark, Excel does not read a CSV file as UTF-8.
  const parts = format === ExportFormat.CSV ? [new Blob(["\uFEFF"])] : [];
  for await (const { text } of api.records.exportRecords({ huntId, format, findings: scope === "findings" })) {
    parts.push(new Blob([text]));
  }
  save(`${huntId}-${scope}.${extension}`, parts);
}

/** Its failure is shown by whoever shows `action`'s. */
export function DownloadReport({ id, action }: { id: string; action: Action }): JSX.Element {
  const flags = useContext(CommandFlags);
  const download = async (): Promise<void> => save(`${id}-report.html`, [await reportOf(api, id, { document, flags })]);
  return (
    <button type="button" class="button" aria-busy={action.busy} onClick={() => action.run(download)}>
      <Icon name="download" /> Download the report
    </button>
  );
}

export function Export({ id }: { id: string }): JSX.Element {
  const [open, setOpen] = useState(false);
  const action = useAction();
  return (
    <>
      <button type="button" class="button" onClick={() => setOpen(true)}>
        <Icon name="download" /> Export
      </button>
      {open && (
        <Dialog
          title="Export the records"
          confirm="Download"
          action={action}
          onClose={() => setOpen(false)}
          onSend={(values) => action.run(() => download(id, values).then(() => setOpen(false)))}
        >
          <div class="fields">
            <Select label="Format" name="format" choices={FORMATS} />
            <Select label="Records" name="scope" choices={SCOPES} />
          </div>
        </Dialog>
      )}
    </>
  );
}
