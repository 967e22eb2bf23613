import type { MessageInitShape } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { countsByReason, sum } from "../../../../libs/collections.ts";
import { filesToImport } from "../../../../libs/document-files.ts";
import { authorities } from "../../../../libs/domain/words.ts";
import { invalid } from "../../../../libs/errors.ts";
import { disclosureText, graphNameOf, MAX_MAPPING_CHARS } from "../../../../libs/graph-files.ts";
import { Authority } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type {
  ImportGraphRequestSchema,
  ImportGraphResponse,
} from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { number } from "../../format.ts";
import { api } from "../api.ts";
import { useAction } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { Form, Input, Select, Submit, TextArea, type Values } from "../ui/form.tsx";
import { Icon } from "../ui/icons.tsx";
import { Callout, Refusal } from "../ui/states.tsx";

/** The browser holds the whole upload until it is sent. */
const MAX_UPLOAD_MIB = 256;
const PART_BYTES = 2 ** 20;

const guessed = (choices: Record<string, string>): { value: string; label: string }[] =>
  Object.entries({ "": "Guess", ...choices }).map(([value, label]) => ({ value, label }));

/** Picks the graph's files from a folder, ignoring others such as a licence or notes. */
function graphFiles(chosen: File[]): File[] {
  const names = filesToImport(chosen.map(({ name }) => name));
  return chosen.length > 1 && names.length > 0
    ? names.map((name) => chosen.find((file) => file.name === name)!)
    : chosen;
}

async function* parts(
  files: File[],
  values: Values,
): AsyncGenerator<MessageInitShape<typeof ImportGraphRequestSchema>> {
  const mapping = values.text("mapping") || undefined;
  yield {
    name: values.text("name") || graphNameOf(files[0]!.name),
    authority: authorities.parse(values.text("authority")) ?? Authority.UNSPECIFIED,
    options: {
      ...{ mapping, layout: values.text("layout"), sheet: values.text("sheet"), encoding: values.text("encoding") },
      ...{ decimal: values.text("decimal"), dateOrder: values.text("date-order"), skipBad: !!values.text("skip-bad") },
    },
  };
  for (const file of files) {
    yield { file: file.name };
    for (let at = 0; at < file.size; at += PART_BYTES) {
      const data = await file
        .slice(at, at + PART_BYTES)
        .arrayBuffer()
        .catch(() => Promise.reject(invalid(`${file.name} has changed or cannot be read. Choose it again.`)));
      yield { file: file.name, data: new Uint8Array(data) };
    }
  }
}

function Stored({ result }: { result: ImportGraphResponse }): JSX.Element {
  const { graph, created, skipped, notes, mapping, storedMapping } = result;
  const leftOut = countsByReason(skipped).join("; ");
  return (
    <Callout tone="success">
      <p>
        {created
          ? `Stored ${number(graph!.facts)} facts as ${graph!.name}. `
          : `${graph!.name} has these facts already. `}
        <a href={LINKS.graph(graph!.name)}>Preview its questions</a>
      </p>
      {leftOut && <p>Skipped: {leftOut}.</p>}
      {[...disclosureText(result), ...notes].map((note) => (
        <p key={note}>{note}</p>
      ))}
      {(mapping || storedMapping) && (
        <details>
          <summary>
            {mapping
              ? "The columns were guessed. To change the guess, copy it into Mapping and edit it."
              : "The mapping that was used. To change it, copy it into Mapping and edit it."}
          </summary>
          <pre>{mapping || storedMapping}</pre>
        </details>
      )}
    </Callout>
  );
}

/** An encoding applies to one file, so its field is cleared after each upload. */
function ReadingFields({ uploads }: { uploads: number }): JSX.Element {
  return (
    <details>
      <summary>How to read it</summary>
      <div class="form">
        <div class="fields">
          <Select
            label="Layout"
            name="layout"
            choices={guessed({ triples: "A fact a row", wide: "An entity a row" })}
          />
          <Select label="Decimal mark" name="decimal" choices={guessed({ point: "Point", comma: "Comma" })} />
          <Select label="Date order" name="date-order" choices={guessed({ dmy: "Day first", mdy: "Month first" })} />
        </div>
        <div class="fields">
          <Input
            key={uploads}
            label="Encoding"
            name="encoding"
            maxLength={40}
            placeholder="UTF-8"
            hint="Such as windows-1252 or gbk."
          />
          <Input label="Sheet" name="sheet" placeholder="All with a table" />
          <Select
            label="Bad rows"
            name="skip-bad"
            choices={[
              { value: "", label: "Refuse the file" },
              { value: "skip", label: "Skip and count them" },
            ]}
          />
        </div>
        <TextArea
          label="Mapping"
          name="mapping"
          maxLength={MAX_MAPPING_CHARS}
          hint="A wide table's columns, in YAML. It is stored with the graph's name, and used again while this is empty."
        />
      </div>
    </details>
  );
}

export function Upload({ onStored }: { onStored(): void }): JSX.Element {
  const [files, setFiles] = useState<File[]>([]);
  const [uploads, setUploads] = useState(0);
  const [result, setResult] = useState<ImportGraphResponse>();
  const action = useAction();
  const upload = (values: Values): void =>
    action.run(async () => {
      setResult(undefined);
      if (sum(files.map(({ size }) => size)) > MAX_UPLOAD_MIB * 2 ** 20) {
        throw invalid(`The console uploads up to ${MAX_UPLOAD_MIB} MiB. Gzip it, or use "halluhunter graph import".`);
      }
      setResult(await api.graphs.importGraph(parts(files, values)));
      setUploads(uploads + 1);
      onStored();
    });
  return (
    <Form name="Upload a graph" class="panel form" onSend={upload}>
      <h2>Upload a graph</h2>
      <div class="drop">
        <input
          type="file"
          aria-label="Files"
          multiple
          required
          onChange={({ currentTarget }) => setFiles(graphFiles([...currentTarget.files!]))}
        />
        <Icon name="upload" />
        <b>{files.map(({ name }) => name).join(", ") || "Drop a file here, or choose one"}</b>
        <small>Tables (CSV, TSV, xlsx), documents (Markdown, HTML, text, PDF, DOCX), Turtle, N-Triples or JSON</small>
      </div>
      <Input
        label="Name"
        name="name"
        maxLength={100}
        required={files.length > 1}
        placeholder={files.length === 1 ? graphNameOf(files[0]!.name) : ""}
        hint="A name that is in use gets a new version."
      />
      <Select
        label="Authority"
        name="authority"
        choices={guessed({ own: "Own: its facts are never doubted", public: "Public: a target may dispute its facts" })}
      />
      <ReadingFields uploads={uploads} />
      <Refusal error={action.error} />
      {result && <Stored result={result} />}
      <div class="actions">
        <Submit busy={action.busy}>Upload</Submit>
      </div>
    </Form>
  );
}
