// How a node reads inside a sentence.
import { oncePer } from "../../collections.ts";
import { LiteralKind } from "../../proto/halluhunter/common/v1/record_pb.ts";
import type { Node } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import { isTime } from "../values/codes.ts";
import { asValue } from "../values/written.ts";
import { workKind } from "./titles.ts";
import { plural } from "./words.ts";

const PERSON = /^(human|person|people|fictional human|employee|author)$/i;
/** A title alone may be read as a place or a person, so a work is introduced by its kind. */
const WORK = /\b(television series|video game|film|album|song|novel|book|painting|opera|episode)$/;

const BODIES =
  "Republic|Kingdom|Empire|Union|Federation|Confederation|Commonwealth|Duchy|Principality|Dynasty|dynasty|Party|Church|Academy|" +
  "Society|Association|Organi[sz]ation|Council|Committee|Commission|Agency|Institute|Institution|League|Army|Navy|Force|Museum|" +
  "Library|Order|Prize|Award|Medal|Ocean|Sea|River|Islands|Mountains|Desert|Peninsula|Championships?|Cup|Olympics|Games|Fund|" +
  "Community|Regime|Treaty|Convention|Movement|Company|Corporation|Orchestra|Conservatory|Ministry|Department|Alliance|Front|" +
  "Revolution|Assembly|Parliament|Senate|Court|Foundation|States|Emirates|Nations|Programme|Initiative|Centre|Center|Time Zone|Exchange|Caliphate|caliphate";
const ENDS_IN_BODY = new RegExp(`\\S (?:${BODIES})(?: \\(.*\\))?$`);
const BODY_OF = new RegExp(
  `(?:^| )(?:${BODIES}|University|College|School|Battle|Siege|House|Bank|Gulf|Bay|Isle|Province|State|County|District|[Ee]mbassy|Group|Bureau|Office|Diocese) (?:of|for|on) `,
);
const TAKES_THE =
  /^(Netherlands|Philippines|Bahamas|Gambia|Maldives|Comoros|Seychelles|Middle East|Middle Ages|Renaissance|Caribbean|Moon|Sun|BBC|\d+(st|nd|rd|th) .*|\d{4}(–\d+)? \p{Lu}.*)$/u;

/** Kinds that a question can name without being too narrow, with the words for them in the types' labels. */
const KINDS: [string, RegExp][] = [
  ["country", /^(sovereign state|country|historical country|island nation)$/],
  ["continent", /^continent$/],
  ["city", /^(city|big city|capital|capital city|city (of|in|with) .*)$/],
  ["language", /^(natural |modern |dead )?language$/],
  ["university", /\buniversity$/],
  ["team", /\b(team|football club)$/],
  ["company", /^(company|business|enterprise|public company)$/],
  ["organization", /^(international |intergovernmental |nonprofit )?organi[sz]ation$/],
  ["award", /\b(award|prize)$/],
];

/** In one process, entities of the same types share one list of them. */
const meaningOf = oncePer((types: string[]) => ({
  isPerson: types.some((type) => PERSON.test(type)),
  category: categoryIn(types),
}));

export const isPerson = ({ types }: Node): boolean => types.length > 0 && meaningOf(types).isPerson;

/** Such as "river", for "Which river". Undefined when the types give no plain word. */
export const categoryOf = (node: Node): string | undefined =>
  node.literal || isPerson(node) ? undefined : meaningOf(node.types).category;

function categoryIn(types: string[]): string | undefined {
  const known = KINDS.find(([, pattern]) => types.some((type) => pattern.test(type)))?.[0];
  if (known || types.length !== 1) return known;
  const [type] = types as [string];
  return /^\p{L}\p{Ll}+( \p{Ll}+)?$/u.test(type) && !/s$|^(thing|entity|concept|item|class|resource|term)$/i.test(type)
    ? type.toLowerCase().replace(/^(?!political|record|football).* /, "")
    : undefined;
}

/** "square kilometres", "metres per second", "degrees Celsius"; a symbol stays as it is. */
export function unitInPlural(unit: string): string {
  if (/^degree /.test(unit)) return unit.replace("degree", "degrees");
  return unit.replace(/(?<! per .*)\b[a-z]{3,}(?= per | of |$)/, (word) =>
    /(s|z|x|percent|feet|old|sterling|yen|yuan|won|capita|mille|power)$|^(min|sec|mph|rpm|psi|bar|kcal|mol|lbs|ppm|mpg|mcg|ppi|dpi)$/.test(
      word,
    )
      ? word
      : plural(word),
  );
}

/** A node as an option. A quantity gets its unit in the plural, and a time of day loses its seconds. */
export function optionOf({ label, literal }: Node): string {
  if (literal?.kind === LiteralKind.TEXT) return label.replace(/^(0\d|1\d|2[0-3]):(\d\d):\d\d$/, "$1:$2");
  if (literal && /^\p{Sc}$/u.test(literal.unit)) return `${literal.unit}${literal.value}`;
  return literal?.unit && literal.value !== "1" ? `${literal.value} ${unitInPlural(literal.unit)}` : label;
}

/** How much is said of a work before its title. The paper's wording knows fewer kinds of work, and gives no year. */
export type TitleStyle = "paper" | "kind" | "kind and year";

export function nameOf(node: Node, style: TitleStyle = "paper"): string {
  const { label, literal, types } = node;
  if (literal)
    return literal.kind === LiteralKind.TEXT && /\s/.test(label) && !isTime(label) && !asValue(label)
      ? `"${label}"`
      : optionOf(node);
  if (isPerson(node)) return label;
  const work =
    style === "paper"
      ? types.map((type) => WORK.exec(type)?.[1]).find(Boolean)
      : workKind(node, style === "kind and year");
  if (work) return `the ${work} "${label}"`;
  if (label.endsWith("?")) return `"${label}"`;
  return takesThe(label) && !/^the /i.test(label) ? `the ${label}` : label;
}

export const takesThe = (label: string): boolean =>
  ENDS_IN_BODY.test(label) || BODY_OF.test(label) || TAKES_THE.test(label);
