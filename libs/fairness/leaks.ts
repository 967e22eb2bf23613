// Whether a prompt gives away what its question must keep to itself.
import { oncePer } from "../collections.ts";
import { isPerson } from "../english/wording/names.ts";
import { LiteralKind } from "../proto/halluhunter/common/v1/record_pb.ts";
import type { Node } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import { foldName, mentions } from "../text/names.ts";

/** A shorter alias, such as "can" for Canada, is an ordinary word more often than a name. */
const SHORTEST_ALIAS = 4;

/** In one process, every question about an entity gets the same list of its aliases. */
const foldedAliases = oncePer((aliases: string[]) =>
  aliases.filter(({ length }) => length >= SHORTEST_ALIAS).map(foldName),
);

/** Whether folded `text` holds one of a node's names. */
export function statesName(text: string, { label, aliases }: Pick<Node, "label" | "aliases">): boolean {
  return (
    mentions(text, foldName(label)) ||
    (aliases.length > 0 && foldedAliases(aliases).some((alias) => mentions(text, alias)))
  );
}

/** Whether folded `text` holds a word made from a node's name, as "Italian" is from "Italy". */
export function hints(text: string, { label, literal }: Node): boolean {
  if (literal)
    return (
      literal.kind !== LiteralKind.TEXT &&
      mentions(text, foldName(literal.unit ? literal.value : literal.value.replace(/(?<=\d)-.*/, "")))
    );
  const name = foldName(label);
  return (
    name.length >= 5 && !name.includes(" ") && ` ${text}`.includes(` ${name.slice(0, Math.max(4, name.length - 2))}`)
  );
}

/** Whether folded `text` holds a telling word of a node's label. */
export const sharesWord = (text: string, { label }: Node): boolean =>
  foldName(label)
    .split(" ")
    .some((word) => word.length > 3 && mentions(text, word));

/** Ways to say what a node is, the fullest first: "American painter (1900–1980)", "American painter", "painter". */
export function describe({ description, types }: Node): string[] {
  const undated = description.replace(/^(an?|the) | ?\(.*?\)/g, "");
  const unplaced = undated
    .replace(/ (\w+ed )?(in|of|from|by|at|on|for|to|near|that|which|who)\b.*|,.*/, "")
    .replace(/^(.* )?\S*[\p{Lu}\d]\S* (and )?/u, "");
  return [undated, unplaced, ...types.filter((type) => type !== "human")].filter(Boolean);
}

/** The first qualifier that says nothing of the hidden nodes. */
export function safeQualifier(qualifiers: readonly string[], hidden: Node[]): string | undefined {
  // "French singer" gives away a birthplace, and "1997 film" a date, without naming either.
  const placeless = hidden.every((node) => isPerson(node) || node.literal);
  const timeless = hidden.every((node) => !node.literal);
  return qualifiers.find((qualifier) => {
    if (
      qualifier.length > 80 ||
      qualifier.includes("(") ||
      (!placeless && /\p{Lu}/u.test(qualifier)) ||
      (!timeless && /\d/.test(qualifier))
    )
      return false;
    const text = foldName(qualifier);
    return !hidden.some((node) => statesName(text, node) || hints(text, node) || sharesWord(text, node));
  });
}
