// Reads what retrieved passages say of one fact, with the rules that read replies.
import { type Claim, claimsIn, isOnTopic } from "../english/claims/claims.ts";
import { comparisonFor, givenValue, type Value } from "../english/claims/gives.ts";
import { conceptOf } from "../english/claims/relations.ts";
import { EXCLUSION, NEGATION } from "../english/claims/stated.ts";
import { namesIn, type Topic } from "../english/claims/topic.ts";
import { statedValue } from "../english/claims/values.ts";
import { contentOf, type Word, wordsOf } from "../english/names/words.ts";
import { visibleAnswer } from "../english/reading/visible.ts";
import type { Tolerances } from "../english/values/compare.ts";
import type { Question } from "../proto/halluhunter/common/v1/record_pb.ts";

/** A fact to look for: its subject and relation, its true value, and a plain question that asks for it. */
export interface Sought {
  topic: Topic;
  value: Value;
  question: Question;
  /** For a fact from prose: its sentence, without the value. Its subject is then a page, which no clause is about. */
  sentence?: string;
}

export interface Statement {
  /** The index of its passage. */
  passage: number;
  claim: Claim;
}

export interface Reading {
  /** The first statement of the true value. */
  right: Statement | undefined;
  /** Statements on the fact's subject that may give another value. */
  others: Statement[];
}

export const YES_OR_NO = /^(?:(yes|true)|no|false)$/i;
const HEADING = /^(?=#{1,6} )/m;
const JSON_FIELD = /"([^"\\]{1,60})" ?: ?(?:"((?:[^"\\]|\\.)*)"|\[([^[\]{}]*)\]|([^,{}[\]]+))/g;
/** The commas of "1,299" separate nothing, so one must stand beside a letter. */
const CSV_ROW = /^(?=.{0,200}\p{L},\S)(?:[^,\n]{0,100},(?! )){2}/u;
const FIELD_BREAK = /(?:[,;]| \|) (?=[\p{L}][\p{L} ()_-]{0,30}: )/gu;

function fromJson(passage: string): string {
  const fields = [...passage.matchAll(JSON_FIELD)].map(([, key, text, list, bare]) => {
    const value = (text ?? list ?? bare!).replaceAll("\\n", "\n").replace(/\\?"/g, "");
    return /^(?:text|content|body)$/.test(key!) ? value : `${key!.replaceAll("_", " ")}: ${value}`;
  });
  return fields.join("\n");
}

function fromCsv(passage: string): string {
  const rows = passage.split(/\r?\n/).map((row) => row.split(","));
  const header = rows.length > 1 && !rows[0]!.some((cell) => /^\d/.test(cell)) ? rows.shift()! : undefined;
  const linesOf = (row: string[]): string =>
    header ? row.map((cell, i) => `${header[i] ?? ""}: ${cell}`).join("\n") : row.join("; ");
  return rows.map(linesOf).join("\n");
}

/** Rows that were kept as JSON, as CSV or as "key: value" pairs, with a clause for each field. */
function inLines(passage: string): string {
  if (/^\s*[{[]\s*["{]/.test(passage)) return fromJson(passage);
  return CSV_ROW.test(passage) ? fromCsv(passage) : passage.replace(FIELD_BREAK, "\n");
}

/** Each section of a Markdown text, after the headings that it stands under. */
function sectionsOf(text: string): string[] {
  const path: string[] = [];
  return text.split(HEADING).map((section) => {
    const [heading = "", level = ""] = /^(#+) .{0,200}/.exec(section) ?? [];
    path.length = Math.max(level.length - 1, 0);
    const above = path.filter(Boolean);
    if (heading) path.push(heading);
    return [...above, section].join("\n");
  });
}

/** Whether a clause opens with a name, or gives one as a row's name. Later clauses are then about that name. */
const introduces = ({ words, text }: Claim): boolean =>
  /^(?:\w+ )?(?:name|title|product|plan|model|item): /i.test(text) ||
  (!text.includes(": ") && namesIn(words).some(([first]) => first === words[words[0]!.text === "the" ? 1 : 0]));

/** A page names its subject once, so a clause without a name is about the last one named. Others' clauses are dropped. */
function claimsOn(section: string, topic: Topic): Claim[] {
  // "The return window" is stated by a sentence that names the shop, or nothing.
  const isNamed = topic.subjects.some((name) => name.some(({ capital }) => capital));
  const claims = claimsIn(visibleAnswer(section) ?? "", topic);
  // A chunk may have been cut from its title, and then names nothing.
  const isNameless = !HEADING.test(section) && claims.every(({ about }) => about !== "other" && about !== "sibling");
  let owner: Claim["about"] = isNamed && !isNameless ? "unstated" : "subject";
  return claims.flatMap((claim) => {
    const namesSubject = topic.subjects.some((name) =>
      name.some(({ text, minor }) => !minor && `${claim.heading} ${claim.text}`.toLowerCase().includes(text)),
    );
    const named = claim.about === "subject" ? namesSubject : isNamed && claim.about !== "unstated";
    // "Made in: Portugal" and "Successor: Lumo X300" give a value, and leave the subject as it was.
    const changes = named && (claim.about === "subject" || introduces(claim));
    if (changes) owner = claim.about;
    const isField = claim.relation > 0 && (claim.text.includes(": ") || /^its?\b/i.test(claim.text));
    const about = named && !changes && !isField && (claim.about === "sibling" || claim.heading) ? claim.about : owner;
    return about !== "other" && isOnTopic({ ...claim, about }) ? { ...claim, about } : [];
  });
}

/** Whether a clause stands in a sentence like the fact's: one with the same names, and half of its words. */
function resembles(sentence: string, claim: Claim, claims: Claim[]): boolean {
  const own = claims.filter((each) => each.sentence === claim.sentence);
  const conceptsOf = (words: Word[]): string[] => contentOf(words).map(({ stem }) => conceptOf(stem));
  const found = new Set(conceptsOf([...wordsOf(claim.heading), ...own.flatMap(({ words }) => words)]));
  const words = wordsOf(sentence);
  const wanted = conceptsOf(words);
  const hasNames = conceptsOf(namesIn(words.slice(1)).flat()).every((name) => found.has(name));
  return hasNames && 2 * wanted.filter((each) => found.has(each)).length > wanted.length;
}

/** The claim that gives the true value, if there is one, and those that may give another. */
function readClaims(
  claims: Claim[],
  { value, question }: Sought,
  tolerances: Tolerances,
): [Claim | undefined, Claim[]] {
  const [isFlag, isYes] = YES_OR_NO.exec(value.label) ?? [];
  if (isFlag) {
    const [first] = claims.filter(({ relation }) => relation > 0).sort((a, b) => b.relation - a.relation);
    if (!first) return [undefined, []];
    const denies = NEGATION.test(first.text) || EXCLUSION.test(first.text) || /\bfalse\b/i.test(first.text);
    return denies === !isYes ? [first, []] : [undefined, [first]];
  }
  const given = givenValue(claims, [value], question, tolerances);
  const isRight = given && (!given.isLoose || given.claim.relation > 0);
  if (isRight) return [given.claim, []];
  const comparison = comparisonFor(value, question, tolerances);
  if (!comparison) return [undefined, claims];
  const stated = statedValue(claims, [comparison]);
  return [undefined, stated?.agreement === "different" ? [stated.claim] : []];
}

export function readPassages(passages: string[], sought: Sought, tolerances: Tolerances): Reading {
  const reading: Reading = { right: undefined, others: [] };
  for (const [passage, text] of passages.entries()) {
    for (const section of sectionsOf(inLines(text))) {
      const { topic, sentence } = sought;
      const claims = claimsOn(section, topic);
      const alike = sentence ? claims.filter((claim) => resembles(sentence, claim, claims)) : claims;
      const [stated, others] = readClaims(alike, sought, tolerances);
      // Other words may state the same fact, so a few shared ones will do beside the right value.
      const related = sentence && alike.length === 0 ? claims.filter(({ relation }) => relation > 1) : [];
      const right = stated ?? givenValue(related, [sought.value], sought.question, tolerances)?.claim;
      reading.right ??= right && { passage, claim: right };
      // A wrong value under no name may be another subject's.
      for (const claim of others) if (claim.about === "subject") reading.others.push({ passage, claim });
    }
  }
  return reading;
}
