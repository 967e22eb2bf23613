// A wide table: an entity in each row, and a relation in each column.
import { getOrAdd } from "../../../../libs/collections.ts";
import { invalid, quote } from "../../../../libs/errors.ts";
import { foldKey } from "../../../../libs/text/names.ts";
import type { Literal } from "../../graph/content.ts";
import { tidy } from "../../graph/labels.ts";
import { textLiteral } from "../../graph/literal.ts";
import { BadValue, type ImportJob } from "../job.ts";
import { screenColumns } from "../privacy/columns.ts";
import { among, columnsNamedIn } from "../privacy/screen.ts";
import { Column, Conventions, type Kind } from "./column.ts";
import { addToSample, isUnknown, type Surveyed, splitList } from "./guess.ts";
import { piecesOf } from "./header-rows.ts";
import { type Mapping, mappingText } from "./mapping.ts";
import { NamelessRows, TOTAL } from "./nameless-rows.ts";
import { numberLists } from "./number-lists.ts";
import { cellOf, joinedColumns, knownCell as known, refuseSharedKeys } from "./same-name.ts";
import { eachRow, filled, type RawRow, type StoredNumber, surveying, type Table } from "./table.ts";
import { refuseScaleIn } from "./title-scale.ts";
import { refuseTransposed } from "./transposed.ts";
import { isCounted, splitHeading, splitScale, splitUnit } from "./units.ts";
import { UsualSpelling } from "./usual.ts";
import { lapsedRows } from "./validity.ts";
import { findHeader } from "./wide-header.ts";

/** How many titles and footnotes are searched for a scale. */
const MAX_NOTES = 1000;
const A_KIND: Record<Kind, string> = { entity: "a name", text: "a whole code", quantity: "a quantity", date: "a date" };

/** Stands for a cell such as 9999-12-31, which only says that there is no value. */
const PLACEHOLDER = textLiteral("");

/** A column that gives facts. */
interface Attribute {
  place: number;
  heading: string;
  relation: string;
  kind: Kind;
  unit: string;
  separator: string | undefined;
  values: Column;
  spelling: UsualSpelling;
  /** Whether its cells refer to other rows, as a "successor" column does. */
  links: boolean;
  hasBlanks: boolean;
}

/** The rows' keys, and the row that a cell names. */
class Rows {
  readonly byKey = new Map<string, { name: string; line: number }>();
  /** Undefined for a text that fits several rows. */
  readonly #byName = new Map<string, string | undefined>();
  readonly #byLowerCase = new Map<string, string | undefined>();

  sharedName = "";

  add(key: string, name: string, line: number): void {
    if (this.byKey.has(key)) return;
    this.byKey.set(key, { name, line });
    if (this.#byName.has(name)) this.sharedName ||= name;
    this.#byName.set(name, this.#byName.has(name) ? undefined : key);
    for (const text of new Set([key.toLowerCase(), name.toLowerCase()]))
      this.#byLowerCase.set(text, this.#byLowerCase.has(text) ? undefined : key);
  }

  find(text: string): string | undefined {
    return this.byKey.has(text) ? text : (this.#byName.get(text) ?? this.#byLowerCase.get(text.toLowerCase()));
  }
}

function objectOf(
  text: string,
  attribute: Attribute,
  rows: Rows,
  { names }: ImportJob,
  stored?: StoredNumber,
): string | Literal {
  const { kind, values, unit, relation } = attribute;
  const term = values.term(text);
  if (term || isUnknown(text)) return term ?? "";
  const row = attribute.links ? rows.find(text) : undefined;
  if (row) return row;
  if (values.placeholders.isNoDate(text)) return PLACEHOLDER;
  // A spreadsheet has rounded this code, and its digits are lost.
  if (kind === "text" && /^\d[.,]\d+E\+\d+$/.test(text)) return "";
  if (kind === "text") return textLiteral(text);
  if (kind === "entity") {
    // The size "M" is not the row whose key is M.
    const name = attribute.spelling.of(text);
    const id = rows.byKey.has(name) ? `${relation}: ${name}` : name;
    if (names.labelOf(id) === undefined) names.add(id, "label", name, 0);
    return id;
  }
  const value = kind === "date" ? values.date(text) : values.quantity(text, unit, stored);
  return value && values.placeholders.has(value) ? PLACEHOLDER : (value ?? "");
}

export async function readWide(table: Table, head: RawRow[], job: ImportJob): Promise<void> {
  const { builder, names, options } = job;
  const given: Mapping = { sheet: table.sheet, ...job.screen.mapping };
  const spelling = { decimal: options.decimal ?? given.decimal, dateOrder: options.dateOrder ?? given["date-order"] };
  const header = findHeader(table, head, given.key, job.notes);
  const columns = header.cells.flatMap((heading, place): Surveyed[] =>
    foldKey(heading) ? [{ heading, pieces: piecesOf(head, header, place), place, sample: [] }] : [],
  );
  if (!given.key) refuseTransposed(table, head, header);
  const joined = joinedColumns([given.key, given.name], columns);
  columns.push(...joined);
  const columnOf = (heading: string): Surveyed => {
    const column = columns.find((each) => foldKey(each.heading) === foldKey(heading));
    if (column) return column;
    const headings = columns.map((each) => quote(each.heading)).join(", ");
    throw invalid(`${options.mapping?.name} names the column ${quote(heading)}, but ${table.name} has ${headings}.`);
  };
  if (!options.mapping?.stored)
    for (const heading of [Object.keys(given.columns ?? {}), given["leave-out"] ?? [], given.send ?? []].flat())
      columnOf(heading);

  const notes = head.filter(({ line }) => line < header.top!);
  await eachRow(table, header, surveying(), (cells, line) => {
    if (notes.length < MAX_NOTES && cells.every((cell) => !cell || cell === cells[0]))
      notes.push({ line, cells: cells.map(tidy) });
    for (const column of columns) addToSample(column, cellOf(cells, column));
  });
  const isNamed = among(columnsNamedIn(given));
  const usable = columns.filter(({ heading, place }) => {
    if (joined.some(({ parts }) => parts.includes(place))) return isNamed(heading);
    if (!table.hidden?.columns.has(place) || isNamed(heading)) return true;
    job.screen.leftOut.set(heading, "hidden in the workbook");
    // An earlier guess may have given it a role.
    for (const role of ["key", "name", "description"] as const) if (given[role] === heading) delete given[role];
    if (given.aliases) given.aliases = given.aliases.filter((each) => each !== heading);
    return false;
  });
  if (usable.length === 0) throw invalid(`${table.name}: every column is hidden. Unhide those to import.`);
  const mapping = await screenColumns(given, usable, new Conventions(spelling, table), job);
  if (!options.mapping)
    job.guessedMapping = mappingText({ ...mapping, decimal: spelling.decimal, "date-order": spelling.dateOrder });
  const separator = mapping["list-separator"];
  const conventions = new Conventions(spelling, table, job.notes);
  const separatorOf = (heading: string, list: boolean | undefined): string | undefined => {
    const { sample } = columnOf(heading);
    const lists = numberLists(heading, sample);
    if (list)
      return lists !== "no" ||
        (!sample.some((cell) => cell.includes(separator!) || /[^\d ,]/.test(cell)) &&
          sample.some((cell) => cell.includes(",")))
        ? ","
        : separator;
    if (lists !== "maybe" || spelling.decimal || given.columns?.[heading]?.list === false) return undefined;
    throw invalid(
      `${table.name}: in ${quote(heading)}, ${quote(sample.find((cell) => cell.includes(","))!)} could be a list or one number. ` +
        "Give the column list: true in a mapping, or pass --decimal.",
    );
  };
  // "Weight (kg)" and "Weight (lb)" would give one relation two answers.
  const specs = Object.values(mapping.columns!);
  const labelOf = (relation: string, unit: string): string =>
    unit && specs.some((each) => each.relation === relation && (each.unit ?? "") !== unit)
      ? `${relation} in ${unit}`
      : relation;
  const attributes = Object.entries(mapping.columns!).map(
    ([heading, { relation, kind, unit = "", list }]): Attribute => ({
      ...{
        heading,
        place: columnOf(heading).place,
        relation: tidy(labelOf(relation!, unit)),
        kind: kind!,
        unit: tidy(unit),
      },
      ...{
        separator: separatorOf(heading, list),
        values: new Column(relation!, conventions, unit),
        spelling: new UsualSpelling(),
        links: false,
        hasBlanks: Boolean(table.hidden?.rows),
      },
    }),
  );
  const scalesGiven = attributes.some(
    ({ heading, unit }) => splitScale(unit).power && unit !== splitHeading(heading).unit,
  );
  const unscaled = attributes.find(
    ({ heading, kind, unit }) =>
      kind === "quantity" &&
      (!unit || isCounted("", unit)) &&
      columnOf(heading).sample.some((cell) => splitUnit(tidy(cell), true)?.power === 0 && !cell.includes("%")),
  );
  if (unscaled && !scalesGiven) {
    refuseScaleIn(
      table,
      notes,
      (unit) =>
        `Move it into their headings, or pass --mapping with an entry for each, as in columns: { ${JSON.stringify(unscaled.heading)}: { unit: ${unit} } }.`,
    );
  }
  const [keyColumn, nameColumn] = [columnOf(mapping.key!), columnOf(mapping.name!)];
  header.essential = [keyColumn.place, nameColumn.place, ...joined.flatMap(({ parts }) => parts)];
  const aliasPlaces = mapping.aliases!.map((heading) => columnOf(heading).place);
  const descriptionPlace = mapping.description ? columnOf(mapping.description).place : -1;
  const itemsOf = (cells: string[], { place, separator }: Attribute): string[] =>
    splitList(cells[place] ?? "", separator);

  const rows = new Rows();
  const repeated = new Map<string, RawRow[]>();
  const isLapsed = lapsedRows(columns, conventions);
  // The order of JSON records means nothing.
  const follow = (): NamelessRows => new NamelessRows(keyColumn, nameColumn, columns, table.headed ? [] : attributes);
  const [surveyed, nameless] = [follow(), follow()];
  await eachRow(table, header, surveying(), (cells, line) => {
    if (surveyed.isNameless(cells) || isLapsed(cells)) return;
    const key = known(cellOf(cells, keyColumn));
    if (rows.byKey.has(key) && !TOTAL.test(key)) repeated.set(key, []);
    rows.add(key, known(cellOf(cells, nameColumn)), line);
    for (const each of attributes) {
      for (const item of itemsOf(cells, each)) {
        each.values.see(item);
        if (each.kind === "entity") each.spelling.see(item);
      }
    }
  });
  if (repeated.size > 0) {
    await eachRow(table, header, surveying(), (cells, line) => {
      const [key, name] = [known(cellOf(cells, keyColumn)), known(cellOf(cells, nameColumn))];
      if (isLapsed(cells)) return;
      // One key with two names is a bad row, which is reported below.
      if (!name || name === rows.byKey.get(key)?.name) repeated.get(key)?.push({ line, cells });
    });
    refuseSharedKeys(
      table,
      repeated,
      mapping.name!,
      attributes.filter((each) => !each.separator),
    );
  }
  for (const attribute of attributes) {
    const items = columnOf(attribute.heading).sample.flatMap((cell) => splitList(cell, attribute.separator));
    const keyed = attribute.kind === "entity" || attribute.kind === "text";
    attribute.links = keyed && 2 * items.filter((item) => rows.find(item)).length > items.length;
  }

  const unread = new Map<string, string>();
  const count = await eachRow(table, header, job, (cells, _, numbers) => {
    const [key, name] = [known(cellOf(cells, keyColumn)), known(cellOf(cells, nameColumn))];
    if (nameless.isNameless(cells) || TOTAL.test(key)) return builder.skip("row without a key");
    if (isLapsed(cells)) return builder.skip("row that has expired or is not yet valid");
    if (filled(cells) === 1) return builder.skip("row without values");
    const first = rows.byKey.get(key)!;
    if (first.name !== name) {
      throw new BadValue(
        `the key ${quote(key)} is ${quote(name)} here, but ${quote(first.name)} at ${table.at(first.line)}. ` +
          "Give each its own key, or name another key in a mapping.",
      );
    }
    // Every cell is read before any is added, so that a bad row adds nothing.
    const read = attributes.map((attribute) =>
      itemsOf(cells, attribute).map((item) => ({
        item,
        object: objectOf(item, attribute, rows, job, numbers?.get(attribute.place)),
      })),
    );
    names.add(key, "label", name, 0);
    if (mapping.type) names.addType(key, tidy(mapping.type));
    names.add(key, "description", known(cells[descriptionPlace]), 0);
    for (const place of aliasPlaces)
      for (const alias of splitList(known(cells[place]), separator)) names.add(key, "alias", alias, 0);
    const varying = surveyed.varying.get(key);
    for (const [i, attribute] of attributes.entries()) {
      const { relation, heading, kind } = attribute;
      if (varying?.has(attribute.place)) {
        builder.skipValue(key, relation.toLowerCase(), "value that differs in a nameless row below");
        attribute.hasBlanks = true;
        continue;
      }
      if (read[i]!.length === 0) builder.skip("blank cell");
      attribute.hasBlanks ||= !read[i]!.some(({ object }) => object && object !== PLACEHOLDER);
      for (const { item, object } of read[i]!) {
        if (object === PLACEHOLDER) {
          builder.skipValue(key, relation.toLowerCase(), "placeholder");
          getOrAdd(
            unread,
            heading,
            () => `In ${quote(heading)}, ${quote(item)} seems to mean "no value", so it was left out.`,
          );
        } else if (object) builder.addFact(key, relation.toLowerCase(), object);
        else if (isUnknown(item)) builder.skipValue(key, relation.toLowerCase(), "blank cell");
        else {
          builder.skipValue(key, relation.toLowerCase(), `cell that is not ${A_KIND[kind]}`);
          getOrAdd(
            unread,
            heading,
            () => `In ${quote(heading)}, ${quote(item)} is not ${A_KIND[kind]}, so it was left out.`,
          );
        }
      }
    }
  });
  for (const { relation, heading, hasBlanks } of attributes) {
    const complete = mapping.columns![heading]!.complete ?? true;
    // A blank cell may hide the same value, so no value is known to pick out one row.
    builder.describeRelation({
      id: relation.toLowerCase(),
      label: relation,
      description: "",
      complete,
      identifying: hasBlanks ? false : undefined,
    });
  }
  job.count("rows of a wide table", count);
  const example = rows.byKey.values().next().value?.name;
  if (example && !given.name && foldKey(mapping.name!) !== "name")
    job.notes.push(`Questions name each row by ${quote(mapping.name!)}, as in ${quote(example)}.`);
  if (rows.sharedName) {
    job.notes.push(
      `Rows with different keys share a name, such as ${quote(rows.sharedName)}, and are asked only if their descriptions tell them apart. ` +
        `To ask them all, join another column to the name in a mapping, as in name: ${mapping.name} + ${mapping.key}.`,
    );
  }
  const unheaded = header.cells.filter(
    (cell, place) => !foldKey(cell) && head.some((row) => row.line >= header.from && row.cells[place]),
  );
  if (unheaded.length > 0) builder.skip("column without a heading", unheaded.length);
  job.notes.push(...unread.values());
}
