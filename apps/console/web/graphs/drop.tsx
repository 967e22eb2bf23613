import type { JSX, TargetedEvent } from "preact";
import { counted } from "../../../../libs/text/prose.ts";
import { useAction } from "../hooks.ts";
import { Icon } from "../ui/icons.tsx";
import { Refusal } from "../ui/states.tsx";
import { type Chosen, choose, droppedFiles, type Found } from "./files.ts";

const NAMED_FILES = 3;

function filesText({ files }: Chosen): string {
  const names = files.slice(0, NAMED_FILES).map(([path]) => path);
  return (
    names.join(", ") + (files.length > NAMED_FILES ? ` and ${counted(files.length - NAMED_FILES, "more file")}` : "")
  );
}

export function Drop({ chosen, onChoose }: { chosen: Chosen | undefined; onChoose(files: Chosen): void }): JSX.Element {
  const action = useAction();
  const take = (found: Found[] | Promise<Found[]>): void => action.run(async () => onChoose(choose(await found)));
  const onChange = ({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void => {
    if (input.files!.length > 0) take([...input.files!].map((file) => [file.webkitRelativePath || file.name, file]));
    // So that the same file can be chosen again once it is edited.
    input.value = "";
  };
  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    take(droppedFiles(event.dataTransfer!));
  };
  return (
    <>
      <section
        class={chosen ? "drop filled" : "drop"}
        aria-label="Your files"
        onDragOver={(event) => event.preventDefault()}
        onDrop={onDrop}
      >
        <Icon name="upload" />
        <b>{chosen ? filesText(chosen) : "Drop a table, a workbook, pages or a folder here"}</b>
        {!chosen && <small>Tables (CSV, TSV, xlsx, JSON), pages (Markdown, HTML, text, PDF, DOCX) or RDF</small>}
        <div class="actions">
          <label class="button">
            Choose files <input type="file" multiple onChange={onChange} />
          </label>
          <label class="button">
            Choose a folder <input type="file" {...{ webkitdirectory: true }} onChange={onChange} />
          </label>
        </div>
      </section>
      <Refusal error={action.error} />
    </>
  );
}
