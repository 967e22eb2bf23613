// The settings for how files are read, and what came of reading them.
import type { JSX } from "preact";
import { countsByReason } from "../../../../libs/collections.ts";
import { MAX_MAPPING_CHARS } from "../../../../libs/graph-files.ts";
import type { ImportGraphResponse, PreviewImportResponse } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { inConsoleWords } from "../flags.ts";
import { Select } from "../ui/form.tsx";
import { choicesOf, LiveFields } from "../ui/live.tsx";

const guessed = (labels: Record<string, string>): ReturnType<typeof choicesOf> => choicesOf({ "": "Guess", ...labels });
const ENCODINGS = guessed({
  ...{ "utf-8": "UTF-8", "windows-1252": "Western European", "windows-1250": "Central European" },
  ...{ "windows-1251": "Cyrillic", "koi8-r": "Cyrillic (KOI8-R)", "windows-1253": "Greek", "windows-1254": "Turkish" },
  ...{ "windows-1255": "Hebrew", "windows-1256": "Arabic", "windows-1257": "Baltic", "windows-1258": "Vietnamese" },
  ...{ "windows-874": "Thai", macintosh: "Mac Roman", gbk: "Simplified Chinese", big5: "Traditional Chinese" },
  ...{ shift_jis: "Japanese", "euc-jp": "Japanese (EUC)", "euc-kr": "Korean", "utf-16le": "UTF-16" },
});

interface ReadingProps {
  preview: PreviewImportResponse;
  mappingText: string;
  onOption(name: string, value: string): void;
  onMapping(text: string): void;
}

export function ReadingFields({ preview, mappingText, onOption, onMapping }: ReadingProps): JSX.Element {
  const { layout, decimal, dateOrder, encoding, sheet } = preview.options!;
  const sheets = [...new Set(preview.sheets)].map((each) => ({ value: each, label: each }));
  return (
    <>
      <LiveFields onSet={onOption}>
        <Select
          label="Encoding"
          name="encoding"
          choices={ENCODINGS}
          start={encoding}
          hint="Change it if letters look wrong."
        />
        <Select
          label="Decimal mark"
          name="decimal"
          choices={guessed({ point: "Point", comma: "Comma" })}
          start={decimal}
          hint="1.5 or 1,5"
        />
        <Select
          label="Date order"
          name="dateOrder"
          choices={guessed({ dmy: "Day first", mdy: "Month first" })}
          start={dateOrder}
          hint="For dates such as 06/02/2019."
        />
        {sheets.length > 0 && (
          <Select
            label="Sheet"
            name="sheet"
            choices={[...choicesOf({ "": "All with a table" }), ...sheets]}
            start={sheet}
          />
        )}
        <Select
          label="Layout"
          name="layout"
          choices={guessed({ wide: "A thing a row", triples: "A fact a row" })}
          start={layout}
          hint="A fact is a subject, a relation and a value."
        />
        <Select
          label="Bad rows"
          name="skipBad"
          choices={choicesOf({ "": "Refuse the file", skip: "Skip and count them" })}
          hint="Rows that cannot be read."
        />
      </LiveFields>
      <label class="field">
        <span>Mapping as text</span>
        <textarea
          key={mappingText}
          rows={Math.min(14, 2 + mappingText.split("\n").length)}
          maxLength={MAX_MAPPING_CHARS}
          defaultValue={mappingText}
          onChange={({ currentTarget }) => onMapping(currentTarget.value)}
        />
      </label>
      <small>
        Your choices on this page, in YAML. They are stored with the graph's name, and hold for its next version.
      </small>
    </>
  );
}

export function Notes({ report: { skipped, notes, read } }: { report: ImportGraphResponse }): JSX.Element | null {
  const counts = (title: string, all: Record<string, number>): string[] =>
    Object.keys(all).length > 0 ? [`${title}: ${countsByReason(all).join("; ")}.`] : [];
  const lines = [...counts("Read", read), ...counts("Skipped", skipped), ...notes.map(inConsoleWords)];
  if (lines.length === 0) return null;
  return (
    <section class="panel" aria-label="What was read and skipped">
      <h2>What was read and skipped</h2>
      <ul class="notes">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </section>
  );
}
