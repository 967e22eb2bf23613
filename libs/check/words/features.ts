// Features that a thing has or lacks, as a table's yes or no gives them.
import { EXCLUSION, NEGATION } from "../../english/claims/stated.ts";
import { wordsOf } from "../../english/names/words.ts";
import { termOf } from "../../english/values/terms.ts";
import { type Attribute, conceptFor, conceptsIn, type Finding } from "../knowledge.ts";
import { NAME } from "../names.ts";
import { standingAt } from "../standing.ts";
import { type Subject, subjectAt } from "../subjects.ts";
import { compare, DENIED_AFTER, OF_OTHERS, ownWords, type Reading } from "./reading.ts";

const STOCK = conceptsIn("stock")[0]!;
const DROPS =
  /\b(?:skips?|drops?|los(?:e|es|ing)|miss(?:es|ing)?|omits?|giv(?:e|ing) up|forgo\w*|minus|none|zero|0)\b|\bnon-$/i;
const AFFIRMS =
  /(?:\b(?:is|are|has|have|having|with|includes?|including|supports?|offers?|features?|gets?|adds?|comes?|does|gives?|brings?|packs?|plus)\b|'s|'re)[^:]*$|^\W*(?:\w+[ ,]+){0,8}$|: (?:[\w -]+, )*$/i;
const SOLD_OUT = /\b(?:out of stock|sold out|(?:not|n't) (?:\w+ )?in stock)\b/i;
const RESTOCK = /\b(?:back|when|once|until|soon|notify)\b/i;
/** The feature describes something else, or is only talked about. */
const NOT_OWN =
  /^ (?:\w+ )?(?:options?|models?|ones?|versions?|alternatives?|matters?|is (?:important|a must|essential))\b|^ (?:case|cover|pouch|adapter|accessory|milk)/;
const NO_SUBJECT =
  /\b(?:it|this|that|they|both|neither|which|also|and|but|yes|no|one|still|each|there|we|you|so|\w+ly)\b,? ?/gi;
/** "The A has it, and the B doesn't." */
const ELLIPSIS = new RegExp(
  `${NAME} (?:also )?(?:(?:has|includes|supports|lacks|(?:does|do)(?:n't| not) (?:have|include|support)) (it)|(?:does|do|is|are)(?:n't| not)?)(?: too| either)?(?=[.,!]|$)`,
);

type Place = [from: number, to: number];

/** Where the words of a label stand together, in any order. */
function placeOf(concepts: string[], wanted: string[]): Place | undefined {
  for (let from = 0; from < concepts.length; from++) {
    if (!wanted.includes(concepts[from]!)) continue;
    const near = concepts.slice(from, from + wanted.length + 2);
    const places = wanted.map((concept) => near.indexOf(concept));
    if (!places.includes(-1)) return [from, from + Math.max(...places) + 1];
  }
  return undefined;
}

/** The place of a feature's name, however it is spaced or shortened: "WiFi" and "Wi-Fi", "ANC" and "noise cancelling". */
function featureIn({ words, concepts }: Pick<Reading, "words" | "concepts">, attribute: Attribute): Place | undefined {
  const { compact, initials, label } = attribute;
  const found = /\d/.test(label) ? undefined : placeOf(concepts, attribute.concepts);
  if (found) return found;
  for (const [at, { text, written }] of words.entries()) {
    if (text === compact) return [at, at + 1];
    const next = words[at + 1];
    if (compact.startsWith(text) && text + next?.text === compact && (/\D/.test(text) || next!.capital))
      return [at, at + 2];
    if (initials.length > 1 && /^[A-Z]{3,4}$/.test(written) && text.endsWith(initials)) return [at, at + 1];
    if (text[0] !== compact[0] || !/^[A-Z]{3,4}$/.test(label)) continue;
    const spelled = words.slice(at, at + label.length);
    if (spelled.map((word) => word.text[0]).join("") === compact && !words[at]!.minor && !spelled[1]!.minor)
      return [at, at + label.length];
  }
  return undefined;
}

const state = (reading: Reading, attribute: Attribute, subject: Subject, has: boolean, isSure = true): Finding[] =>
  compare(
    reading,
    subject,
    attribute,
    has ? "yes" : "no",
    ({ flag }) => flag === (has ? "yes" : "no"),
    (facts) => isSure && facts.every(({ value }) => value.flag),
  );

/** A cell's yes or no is of the feature that its heading names, in full or by a part that no other feature has. */
function inCell(reading: Reading, attributes: Attribute[], has: boolean): Finding[] {
  const { clause, label } = reading;
  const words = wordsOf(clause.above!.text);
  const heading = { words, concepts: words.map(conceptFor) };
  const named = attributes.filter((each) => featureIn(heading, each) && label.length <= each.concepts.length + 1);
  const partly = attributes.filter(
    ({ concepts }) => label.length > 0 && label.every((each) => concepts.includes(each)),
  );
  const [attribute] = named.length > 0 ? named : partly.length === 1 ? partly : [];
  return attribute ? state(reading, attribute, clause.inherited, has) : [];
}

function inProse(reading: Reading, attribute: Attribute): Finding[] {
  const { clause, words } = reading;
  const { text } = clause.masked;
  const isStock = attribute.concepts.length === 1 && attribute.concepts[0] === STOCK;
  const soldOut = isStock && SOLD_OUT.test(text) ? words.findIndex((word) => /^(?:stock|sold)$/.test(word.text)) : -1;
  if (isStock && soldOut < 0 && !/\bin stock\b/i.test(text)) return [];
  const place = soldOut >= 0 ? [soldOut, soldOut + 1] : featureIn(reading, attribute);
  if (!place) return [];
  const { before, after, subject } = reading.around(place[0]!, place[1]!);
  const own = ownWords(before, after);
  // "Keyboard: not backlit"
  const isSplit = NEGATION.test(text.slice(before.length, text.length - after.length));
  const isNeither = /\b(?:neither|none of)\b/i.test(before);
  const denies =
    soldOut >= 0 || isNeither || isSplit || NEGATION.test(own) || DROPS.test(own) || DENIED_AFTER.test(after);
  const hasOtherSubject =
    !before.includes(NAME) && /^(?:\w+ )?\w+ (?:is|are|has|have) /.test(own.replace(NO_SUBJECT, ""));
  const isSure =
    standingAt(clause, before, after.split(/[,;]/)[0]) === "plain" &&
    !(isStock ? RESTOCK.test(text) : EXCLUSION.test(own)) &&
    // In "gluten-free" and "no contract" the denial is the feature's own name.
    !NEGATION.test(attribute.label) &&
    !OF_OTHERS.test(own.replace(/\b(?:suitable|fine|safe|good) for |\bonly (?=one)/i, "")) &&
    !NOT_OWN.test(after) &&
    !hasOtherSubject &&
    (denies || ((AFFIRMS.test(own) || subject.isNamed) && !NEGATION.test(after.split(/[,;(]| (?:and|but|with) /)[0]!)));
  if (isSure) return state(reading, attribute, subject, !denies);
  return denies ? [] : state(reading, attribute, subject, true, false).filter(({ outcome }) => outcome === "supported");
}

/** The one feature that a text names. */
function onlyFeatureIn(text: string, attributes: Attribute[]): Attribute | undefined {
  const words = wordsOf(text);
  const named = attributes.filter((each) => featureIn({ words, concepts: words.map(conceptFor) }, each));
  return named.length === 1 ? named[0] : undefined;
}

/** `question` is the customer's last message, whose feature "has it" may mean. */
export function featuresIn(reading: Reading, attributes: Attribute[], question: string): Finding[] {
  const { clause } = reading;
  const { text } = clause.masked;
  if (clause.isQuestion || attributes.length === 0) return [];
  const cell = clause.isCell ? termOf(/^[^(,]*/.exec(text)![0].trim())?.kind : undefined;
  if (cell === "yes" || cell === "no") return inCell(reading, attributes, cell === "yes");
  const named = attributes.flatMap((attribute) => inProse(reading, attribute));
  const short = ELLIPSIS.exec(text);
  if (!short) return named;
  const before = text.slice(0, short.index + 1);
  const earlier = clause.whole.slice(0, clause.start) + before;
  const attribute =
    onlyFeatureIn(earlier, attributes) ??
    (clause.sentence === 0 && ELLIPSIS.exec(clause.whole)?.[1] ? onlyFeatureIn(question, attributes) : undefined);
  if (!attribute || standingAt(clause, before) !== "plain") return named;
  return [...named, ...state(reading, attribute, subjectAt(clause, before), !NEGATION.test(short[0]))];
}
