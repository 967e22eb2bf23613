// A title such as "in USD millions" scales the figures below it, but does not say which of them.
import { invalid, quote } from "../../../../libs/errors.ts";
import type { RawRow, Table } from "./table.ts";
import { scaledUnit } from "./units.ts";

/** Past this length a cell is prose. */
const MAX_NOTE_CHARS = 300;

/** "Revenue, in thousands of euros", "(€ '000)" and "Results $m" state a scale. "Top 10 million sellers" does not. */
function scaleIn(note: string): string | undefined {
  const phrases = note.split(/\bin\b|[()[\],:;–—]| - |\.(?= |$)/i).map((phrase) => phrase.trim().split(" "));
  for (const [i, words] of phrases.entries()) {
    for (let length = Math.min(words.length, 4); length > 0; length--) {
      const opening = i > 0 || length === words.length ? scaledUnit(words.slice(0, length).join(" ")) : undefined;
      const closing = /\d$/.test(words.at(-length - 1) ?? "") ? undefined : scaledUnit(words.slice(-length).join(" "));
      // At the end of a phrase, "million" alone may be part of a name.
      const unit = opening ?? (closing?.includes(" ") ? closing : undefined);
      if (unit) return unit;
    }
  }
  return undefined;
}

/** Refuses the table if a title or footnote among `notes` states a scale. */
export function refuseScaleIn(table: Table, notes: RawRow[], mend: (unit: string) => string): void {
  for (const { line, cells } of notes) {
    for (const cell of new Set(cells)) {
      const unit = cell.length <= MAX_NOTE_CHARS && scaleIn(cell);
      if (unit)
        throw invalid(
          `${table.at(line)}: ${quote(cell)} gives a scale, but not the figures that it is for. ${mend(unit)}`,
        );
    }
  }
}
