// Bringing facts: choose files, see how they are read, mend the guess, and only then store them.
import { create } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { stringify } from "yaml";
import {
  type ImportGraphResponse,
  type PreviewImportResponse,
  TableColumnSchema,
} from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { may } from "../access/caller.ts";
import { inConsoleWords } from "../flags.ts";
import { LINKS } from "../links.ts";
import { Input } from "../ui/form.tsx";
import { LiveFields, NAME_FIELD, Unfolding } from "../ui/live.tsx";
import { Page } from "../ui/page.tsx";
import { Callout, Empty, Failure, Loading } from "../ui/states.tsx";
import { ColumnRow } from "./column.tsx";
import { Drop } from "./drop.tsx";
import type { Chosen } from "./files.ts";
import { type Edit, edited, type Mapping, setField, tableIn } from "./mapping.ts";
import { Disagreements, PagesRead } from "./pages.tsx";
import { usePreview } from "./preview.ts";
import { Notes, ReadingFields } from "./reading.tsx";
import { Samples } from "./samples.tsx";
import { Store, Stored } from "./store.tsx";
import { TableEditor } from "./table.tsx";

interface PartsProps {
  preview: PreviewImportResponse;
  mapping: Mapping;
  onEdit(scope: string, edit: Edit): void;
}

function Tables({ preview: { report, titles, refusal }, mapping, onEdit }: PartsProps): JSX.Element {
  const { tables, notes } = report!;
  const hasTrouble = Boolean(refusal) || notes.some((note) => note.includes("add it to the name"));
  const isAlone = titles.length === 0 && (tables.length > 0 || refusal.includes("--mapping") || mapping.shape);
  return (
    <>
      {tables.length > 0 && (
        <p class="soft">
          Every column that is switched on can be sent to a target. Its <b>weight</b> says how often it is asked. A{" "}
          <b>critical</b> one is asked three times as often, and a gate can demand that it is never wrong.
        </p>
      )}
      {(isAlone ? [undefined] : titles).map((title) => {
        const scope = title?.name ?? "";
        const guess = tables.find((each) => each.scope === scope);
        return (
          <TableEditor
            key={scope}
            {...{ title, guess, hasTrouble }}
            mapping={tableIn(mapping, scope)}
            onEdit={(edit) => onEdit(scope, edit)}
          />
        );
      })}
    </>
  );
}

/** Triples and RDF have no columns, but their relations can be switched in the same way. */
function Relations({ preview, mapping, onEdit }: PartsProps): JSX.Element | null {
  const { sent, leftOut, tables } = preview.report!;
  const columns = [
    ...sent.map((heading) => ({ heading, role: "asked" })),
    ...leftOut.map(({ name, reason }) => ({ heading: name, role: "left-out", reason, private: true })),
  ].sort((a, b) => a.heading.localeCompare(b.heading));
  if (tables.length > 0 || columns.length === 0) return null;
  const onSwitch = (edit: Edit): void => onEdit("", edit);
  return (
    <section class="panel form table-editor" aria-label="Relations">
      <h2>Relations</h2>
      <p class="soft">
        A relation is what a fact says of a thing, such as its price. Each that is on can be sent to a target.
      </p>
      <ul class="columns">
        {columns.map((column) => (
          <ColumnRow
            key={column.heading}
            column={create(TableColumnSchema, column)}
            mapping={mapping}
            onEdit={onSwitch}
          />
        ))}
      </ul>
    </section>
  );
}

function Editor({ chosen, onStored }: { chosen: Chosen; onStored(result: ImportGraphResponse): void }): JSX.Element {
  const [name, setName] = useState(chosen.name);
  const [options, setOptions] = useState<Record<string, string>>({});
  // Undefined until the first edit. Text that the user typed is parsed by the server.
  const [draft, setDraft] = useState<{ text: string; mapping?: Mapping }>();
  const request = {
    name,
    options: { ...options, skipBad: !!options.skipBad, ...(draft && { mapping: draft.text, mappingIsEdited: true }) },
  };
  const { preview, error, isStale, retry } = usePreview(request, chosen.files);
  if (!preview) return error ? <Failure error={error} retry={retry} /> : <Loading />;

  const [report, { refusal, sections }] = [preview.report!, preview];
  const mapping: Mapping = draft?.mapping ?? JSON.parse(preview.mappingJson);
  function onEdit(scope: string, edit: Edit): void {
    const next = edited(mapping, preview!, scope, edit);
    setDraft({ mapping: next, text: stringify(next) });
  }
  const parts = { preview, mapping, onEdit };
  return (
    <div class="with-aside">
      <div class="form">
        {error !== undefined && <Failure error={error} retry={retry} />}
        {refusal && <Callout tone="danger">{inConsoleWords(refusal)}</Callout>}
        <section class="panel form" aria-label="The graph">
          <LiveFields onSet={(key, value) => (key === "name" ? setName(value) : onEdit("", setField(key, value)))}>
            <Input
              label="Name"
              name="name"
              start={name}
              required
              {...NAME_FIELD}
              hint="With no spaces. A name that is in use gets a new version."
            />
            {"documents" in report.read && (
              <Input
                label="Company"
                name="company"
                start={mapping.company}
                hint="Whose pages these are, as questions name it."
              />
            )}
          </LiveFields>
          <Unfolding title="How to read it" open={Boolean(refusal)}>
            <ReadingFields
              preview={preview}
              mappingText={draft?.text ?? report.storedMapping}
              onOption={(key, value) => setOptions({ ...options, [key]: value })}
              onMapping={(text) => setDraft({ text })}
            />
          </Unfolding>
        </section>
        <Tables key={`${name} ${options.sheet}`} {...parts} />
        <Relations key={name} {...parts} />
        <Disagreements found={report.disagreements} />
        <PagesRead sections={sections} />
        <Notes report={report} />
      </div>
      <aside class="form" aria-label="Result">
        <Store
          request={request}
          files={chosen.files}
          isReady={!isStale && !refusal && !error}
          needsReader={"documents" in report.read}
          onStored={onStored}
        />
        <Samples report={report} isStale={isStale} />
      </aside>
    </div>
  );
}

export function BringPage({ name }: { name: string | null }): JSX.Element {
  const [{ chosen, count }, setFiles] = useState<{ chosen?: Chosen; count: number }>({ count: 0 });
  const [result, setResult] = useState<ImportGraphResponse>();
  function onChoose(files: Chosen): void {
    setFiles({ chosen: { ...files, name: name ?? files.name }, count: count + 1 });
    setResult(undefined);
  }
  function onStored(stored: ImportGraphResponse): void {
    setResult(stored);
    scrollTo(0, 0);
  }
  return (
    <Page
      title={name ? `New version of ${name}` : "Bring facts"}
      parent={{ name: "Graphs", href: LINKS.graphs() }}
      about="See how your files are read, and mend the guess. Nothing is kept until you store the graph."
    >
      {may("graphs", "importGraph") ? (
        <Drop chosen={chosen} onChoose={onChoose} />
      ) : (
        <Empty icon="alert" title="Your role cannot bring facts" text="Ask an operator for the runner's role." />
      )}
      {result ? <Stored result={result} /> : chosen && <Editor key={count} chosen={chosen} onStored={onStored} />}
    </Page>
  );
}
