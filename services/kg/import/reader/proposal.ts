// What a reader is shown of a table, and how its proposal is checked and put into a mapping.

import * as z from "zod";
import { takeUpTo } from "../../../../libs/collections.ts";
import { flagOf } from "../../../../libs/english/values/terms.ts";
import { invalid, quote } from "../../../../libs/errors.ts";
import { foldName } from "../../../../libs/text/names.ts";
import { among, headingsIn } from "../privacy/screen.ts";
import { KINDS } from "../tables/kinds.ts";
import type { ColumnMapping, TableMapping } from "../tables/mapping.ts";
import type { ReadColumn, ReadTable } from "../tables/read-table.ts";
import { isPlain, isYesNo } from "./extract.ts";
import { addressesModel } from "./injection.ts";
import { locate } from "./passages.ts";
import { fenced } from "./replies.ts";

const MAX_COLUMNS = 250;
const MAX_ROWS_CHARS = 12_000;
const OPTION_WEIGHT = 0.2;

const INSTRUCTIONS = `A company's table is described below, with a program's guess at how to read it. Its cells will become quiz questions for the company's assistant. Decide what its customers would ask, and word it as they would.

Give:
- type: what one row is, as a singular noun.
- name: how a customer would name a row, as a pattern of headings in braces, with no opening article: "{Size} {Drink}[ with {Milk}]". A part in square brackets is used only where rows need it to be told apart, and a blank cell takes its words away. Different rows must get different names, from columns that a customer would say (never a price or a result). Keep the guess only if its examples read naturally.
- columns: only those that an ordinary customer would ask about, by their exact headings. Leave out ids, codes, flags for internal use, technical detail, and a column that repeats another. Do not list the columns of the name. For each:
  - relation: what it is, in a few plain lower-case words. No two columns share one.
  - kind: ${KINDS.join(", ")}. An entity is a name or a category. Keep the guess unless it is wrong.
  - unit: only for a quantity whose unit is certain, and which the guess lacks.
  - weight: from 1 (seldom asked) to 10 (asked most).
  - question: asks for the cell, with {subject} for the row's name and its article: "How much does {subject} cost?". It has exactly one right answer, says which measure it means, and holds no value of the column.
  - yes-no: asks whether the cell is {object}, which comes with its unit: "Does {subject} cost {object}?".
  A column with yes and no (or ticks) gets no question and no yes-no. Its relation is the feature that a row has or lacks ("free delivery"), or what it is ("foldable").

Reply with JSON only, in this form:
{"mapping": {"type": "...", "name": "...", "columns": {"HEADING": {"relation": "...", "kind": "...", "weight": 5, "question": "...", "yes-no": "..."}}}}`;

/** The columns that a reader may see and name. */
export const openColumns = ({ columns }: ReadTable): ReadColumn[] =>
  columns
    .filter((column) => !column.private && column.filled > 0 && !addressesModel(column.heading))
    .slice(0, MAX_COLUMNS);

export function proposalPrompt(table: ReadTable): string {
  const open = openColumns(table);
  const safe = (cell: string): string => (addressesModel(cell) ? "" : cell);
  const columns = open.map(({ heading, role, reason, samples, filled, relation, kind, unit }) => {
    const guess = Object.entries({ role, reason, relation, kind, unit }).filter(([, value]) => value);
    return JSON.stringify({ heading, filled, samples: samples.map(safe), ...Object.fromEntries(guess) });
  });
  const places = open.map((column) => table.columns.indexOf(column));
  const rows = table.sampleRows.map((cells) => JSON.stringify(places.map((place) => safe(cells[place]!))));
  const data = [
    `Rows: ${table.rows}`,
    `Guess: ${JSON.stringify({ type: table.type, name: table.name, examples: table.examples.map(safe) })}`,
    ...["Columns:", ...columns, "Sample rows:", ...takeUpTo(rows, MAX_ROWS_CHARS, ({ length }) => length)],
  ];
  return `${INSTRUCTIONS}\n\n${fenced(data.join("\n"))}`;
}

/** An import's error may quote any cell or heading, so the reader gets only the quotations that it has seen. */
export function repairPrompt(table: ReadTable, proposal: unknown, problem: string): string {
  const [prompt, earlier] = [proposalPrompt(table), JSON.stringify({ mapping: proposal })];
  const seen = (quoted: string): boolean => prompt.includes(quoted) || earlier.includes(quoted);
  const told = problem
    .replaceAll(table.table, "The table")
    .replace(/"(?:[^"\\]|\\.)*"/g, (quoted) => (seen(quoted) ? quoted : "…"));
  return `${prompt}\n\nYour first reply was refused. Mend it, and reply with the whole JSON again.\n\n${fenced(`Reply: ${earlier}\nProblem: ${told}`)}`;
}

const phrase = z.string().trim().max(300);
const proposalSchema = z.object({
  type: phrase.nullish(),
  name: phrase.nullish(),
  columns: z.record(
    z.string(),
    z.object({
      ...{ relation: phrase.nullish(), kind: z.enum(KINDS).nullish(), unit: phrase.nullish() },
      ...{ weight: z.coerce.number().min(1).max(10).nullish(), question: phrase.nullish(), "yes-no": phrase.nullish() },
    }),
  ),
});

export type Proposal = z.output<typeof proposalSchema>;

function checkWords(text: string, where: string): void {
  if (!isPlain(text.replace(/\{[^{}]+\}/g, ""))) throw invalid(`${where} must be plain words.`);
}

function checkWording(template: string, { heading, relation, samples }: ReadColumn): void {
  const where = `The wording of ${quote(heading)}`;
  checkWords(template, where);
  if (!template.endsWith("?")) throw invalid(`${where} must be a question.`);
  const words = template.replace(/\{\w+\}/g, "");
  const leaked = samples.find(
    (cell) => cell.length > 1 && !isYesNo(cell) && locate(cell, words) && !locate(cell, `${heading} ${relation}`),
  );
  if (leaked) throw invalid(`${where} gives away its value ${quote(leaked)}.`);
}

/** Checks what can be checked without reading the table again. Any key that was not asked for is ignored. */
export function checkedProposal(given: unknown, table: ReadTable): Proposal {
  const { data: proposal, error } = proposalSchema.safeParse(given);
  if (error) throw invalid(`${quote(error.issues[0]!.path.join(".") || "mapping")} is not in the form asked for.`);
  const open = new Map(openColumns(table).map((column) => [column.heading, column]));
  const name = proposal.name === table.name ? "" : (proposal.name ?? "");
  if (name && !name.includes("{")) throw invalid("The name must be a pattern, with headings in braces.");
  const unknown = [...(name ? headingsIn(name) : []), ...Object.keys(proposal.columns)].find((each) => !open.has(each));
  if (unknown !== undefined) throw invalid(`There is no column ${quote(unknown)} among those shown.`);
  checkWords(`${proposal.type ?? ""} ${name.replace(/[[\]]/g, "")}`, "The type and the name");
  const relations = new Set<string>();
  for (const [heading, { relation, unit, question, "yes-no": yesNo }] of Object.entries(proposal.columns)) {
    checkWords(`${relation ?? ""} ${unit ?? ""}`, `The relation of ${quote(heading)}`);
    const label = foldName(relation || heading);
    if (relations.has(label)) throw invalid(`${quote(heading)} has the same relation as another column.`);
    relations.add(label);
    for (const template of [question, yesNo]) if (template) checkWording(template, open.get(heading)!);
  }
  return { ...proposal, name };
}

const defined = <T extends object>(fields: T): { [Key in keyof T]?: NonNullable<T[Key]> } =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) as never;

/** The table's mapping with the proposal in it. `base` is the guess, or else the user's own mapping, which wins. */
export function merged(base: TableMapping, isUsers: boolean, proposal: Proposal, table: ReadTable): TableMapping {
  const kept: TableMapping = isUsers ? base : {};
  const name = kept.name ?? (proposal.name || table.name);
  const columns: Record<string, ColumnMapping> = { ...kept.columns };
  for (const [heading, { relation, kind, unit, weight, question, "yes-no": yesNo }] of Object.entries(
    proposal.columns,
  )) {
    const guess = table.mapping.columns?.[heading];
    // A template cannot ask about a tick or a cross. The rules do that from the relation.
    const { samples } = table.columns.find((column) => column.heading === heading)!;
    const isWorded = (question || yesNo) && !samples.some((label) => flagOf({ label, types: [] }));
    const wording = defined({ object: question, "yes-no": yesNo });
    const own = Object.keys(columns).find(among([heading])) ?? heading;
    // A unit that the table states is never replaced.
    const proposed = defined({
      relation,
      kind,
      unit: guess?.unit ?? unit,
      weight,
      wording: isWorded ? wording : undefined,
    });
    columns[own] = { ...guess, ...proposed, ...columns[own] } as ColumnMapping;
  }
  // The columns of a name may be asked of the thing as its options, but seldom.
  for (const heading of headingsIn(name)) {
    const guess = table.mapping.columns?.[heading];
    if (guess && !Object.keys(columns).some(among([heading]))) columns[heading] = { ...guess, weight: OPTION_WEIGHT };
  }
  const named = [...headingsIn(name), ...Object.keys(columns)];
  const isUsed = among([...named, ...(kept.send ?? []), ...headingsIn(table.mapping.key)]);
  const leftOut = table.columns.filter(
    ({ heading, role, filled, private: isPrivate }) =>
      !isUsed(heading) && (isPrivate || (filled > 0 && ["asked", "name", "left-out"].includes(role))),
  );
  const isChosen = among([...headingsIn(kept.name), ...Object.keys(kept.columns ?? {})]);
  return {
    ...base,
    ...defined({ name, type: kept.type ?? (proposal.type || table.type) }),
    "leave-out": [...new Set([...(kept["leave-out"] ?? []), ...leftOut.map(({ heading }) => heading)])],
    // Only the user can choose to send a column that comes to look private.
    guessed: [...new Set([...(base.guessed ?? []), ...named.filter((heading) => !isChosen(heading))])],
    columns,
  };
}
