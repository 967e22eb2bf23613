export interface Entity {
  id: string;
  label: string;
  description: string;
  aliases: string[];
  type: string;
}

export interface Relation {
  label: string;
  description: string;
  /** A subject that has this relation has all its values listed. */
  complete: boolean;
  /** In the world, and not just in this graph, a value belongs to one subject, so a question may ask for it. */
  identifying: boolean;
}

/** A number is a quantity and a string is text. */
export type Value = Entity | number | string;

export interface Fact {
  subject: Entity;
  relation: Relation;
  object: Value;
}

export function entity(type: string, label: string, description: string, aliases: string[] = []): Entity {
  const others = [...new Set(aliases)].filter((alias) => alias !== label);
  return { id: `${slug(type)}:${slug(label)}`, label, description, aliases: others, type };
}

/** A subject's facts for one relation. None if any question would reveal its answer, so that no list is partial. */
export function facts(subject: Entity, relation: Relation, ...objects: Value[]): Fact[] {
  const giveaway = objects.map(labelOf).some((label) => reveals(subject.label, label) || reveals(label, subject.label));
  return giveaway ? [] : objects.map((object) => ({ subject, relation, object }));
}

const labelOf = (value: Value): string => (typeof value === "object" ? value.label : String(value));

/** Whole words, as in "Mexico City" and "Mexico", or the start of one, as in "Tunisia" and "Tunis". */
function reveals(text: string, answer: string): boolean {
  const name = fold(answer);
  return ` ${fold(text)} `.includes(/[a-z]{4}$/.test(name) ? ` ${name}` : ` ${name} `);
}

export const unaccented = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "");

/** Lower-case words without accents or punctuation. The signs in C++ and C# are part of the name. */
export const fold = (text: string): string =>
  unaccented(text)
    .toLowerCase()
    .replace(/['‘’ʻ]/g, "")
    .replace(/[^\p{L}\d+#]+/gu, " ")
    .trim();

export const slug = (text: string): string => fold(text).replaceAll(" ", "-");
