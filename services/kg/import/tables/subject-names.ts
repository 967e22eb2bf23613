// Gives a table's things and variants their labels, aliases, types and descriptions.
import { getOrAdd, groupBy } from "../../../../libs/collections.ts";
import { tidy } from "../../graph/labels.ts";
import type { Names } from "../names.ts";
import { variesIn } from "./grid.ts";
import { splitList } from "./guess.ts";
import type { Plan } from "./plan.ts";
import type { Subject, Subjects } from "./subjects.ts";

/** `asked` holds the variants that have facts, some of which are named by only a few of their choices. */
export function nameSubjects({ things, variants }: Subjects, asked: Iterable<Subject>, plan: Plan, names: Names): void {
  const { base, aliases, description, mapping } = plan;
  const aliasesAt = (row: number): string[] =>
    aliases.flatMap((column) => splitList(column.at(row), mapping["list-separator"]));
  const sharedAliases = ({ rows }: Subject): string[] =>
    aliasesAt(rows[0]!).filter((alias) => rows.every((row) => aliasesAt(row).includes(alias)));
  const ofThings = new Map<Subject, string[]>();
  const bearers = groupBy(things, ({ rows }) => base.at(rows[0]!));

  /** A thing also goes by its name without its make, and a variant by its cells without the words between them. */
  function aliasesOf(subject: Subject): string[] {
    const { label, rows, parts, thing } = subject;
    const name = base.at(rows[0]!);
    if (!thing) return [...sharedAliases(subject), bearers.get(name)!.length === 1 && /\p{L}/u.test(name) ? name : ""];
    const choices = parts.flatMap((part) => (thing.parts.includes(part) ? [] : part.column.at(rows[0]!))).join(" ");
    const inherited = getOrAdd(ofThings, thing, () => sharedAliases(thing));
    const own = sharedAliases(subject).map((alias) =>
      inherited.includes(alias) ? label.replace(name, () => alias) : alias,
    );
    return [`${thing.label} ${choices}`, `${choices} ${thing.label}`, ...own];
  }

  for (const subject of new Map([...asked, ...variants, ...things].map((each) => [each.id, each])).values()) {
    const { id, label, rows } = subject;
    names.add(id, "label", label, 0);
    names.addType(id, tidy(mapping.type!));
    if (description && !variesIn(rows, description)) names.add(id, "description", description.at(rows[0]!), 0);
    for (const alias of aliasesOf(subject)) if (alias !== label) names.add(id, "alias", alias, 0);
  }
}
