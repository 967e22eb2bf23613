// Builds the questions of one relation from its frame. Subjects and objects come in as finished phrases.
import { type Literal, LiteralKind } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { capitalise } from "../../text/prose.ts";
import type { Frame } from "./frame.ts";
import { takesThe, unitInPlural } from "./names.ts";
import { indefinite, isParticiple, isPlural, pastOf } from "./words.ts";

export interface Clause {
  frame: Frame;
  /** Whether a subject may have several objects: "a child of", not "the child of". */
  several: boolean;
  past: boolean;
  /** Such as " in 1990", or empty. */
  when: string;
  /** Whether the subject is a person, and whether the object is. */
  personal: boolean;
  objectPersonal: boolean;
  /** The object's kind, for "Which river". */
  objectKind: string | undefined;
  literal: Literal | undefined;
  /** Whether the question leaves the unit or the precision to the reply. */
  unhinted: boolean;
}

type Noun = Extract<Frame, { form: "noun" }>;
type Predicate = Exclude<Frame, Noun>;

const DATE_PARTS: Record<number, string> = {
  11: "date",
  10: "month and year",
  9: "year",
  8: "decade",
  7: "century",
  6: "millennium",
};
/** Nouns for a person, where the graph gives no types to tell by. */
const ROLE = /\b((?<!package |window |file )manager|director|author|designer|founder|officer|supervisor|engineer|CEO)$/;
const SPELLED_UNITS = new Map(
  Object.entries({
    g: "grams",
    mg: "milligrams",
    L: "litres",
    l: "litres",
    m: "metres",
    in: "inches",
    h: "hours",
    min: "minutes",
    "%": "percent",
    $: "dollars",
    "€": "euros",
  }),
);
const PLACE = /^(city|town|village|place|location)$/;

const join = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(" ");
const ask = ({ when }: Clause, ...parts: (string | undefined)[]): string => `${capitalise(join(...parts))}${when}?`;
const be = (past: boolean, plural = false): string => (past ? (plural ? "were" : "was") : plural ? "are" : "is");
const isCount = ({ literal }: Clause): boolean => literal?.kind === LiteralKind.QUANTITY && !literal.unit;

/** "the capital", "a child", "one of the characters", "the number of employees". */
function determined(clause: Clause, { noun, plural }: Noun): string {
  if (clause.literal?.kind === LiteralKind.QUANTITY)
    return plural && isCount(clause) && !/^(total|min|max|average|mean)/.test(noun)
      ? `the number of ${noun}`
      : `the ${noun}`;
  if (plural) return `one of the ${noun}`;
  return clause.several && !/^(main|first|last|highest|lowest|largest|smallest|most)\b/.test(noun)
    ? indefinite(noun)
    : `the ${noun}`;
}

const nounOf = (clause: Clause, frame: Noun, subject: string): string =>
  join(
    determined(clause, frame),
    frame.link === "for" && (clause.personal || clause.objectPersonal) ? "of" : frame.link,
    subject,
  );

/** Whether the noun phrase takes "are", as "the total imports" does. */
const agreesInPlural = (clause: Clause, frame: Noun): boolean =>
  frame.plural && determined(clause, frame) === `the ${frame.noun}`;

/** A predicate as its auxiliary, and as the words that follow the subject in a question and in a statement. */
function inflect({ past }: Clause, frame: Predicate): { auxiliary: string; asked: string; stated: string } {
  if (frame.form === "be") {
    const auxiliary = be(past || frame.past, isPlural(frame.part?.replace(/.* /, "") ?? ""));
    return { auxiliary, asked: frame.rest, stated: join(auxiliary, frame.rest) };
  }
  const { verb, base, rest, tense } = frame;
  const asked = join(base, rest);
  if (tense === "modal" || tense === "perfect") return { auxiliary: verb, asked, stated: join(verb, asked) };
  if (tense === "past") return { auxiliary: "did", asked, stated: join(verb, rest) };
  return { auxiliary: past ? "did" : "does", asked, stated: join(past ? base.replace(/\w+$/, pastOf) : verb, rest) };
}

const holder = (frame: Predicate, subject: string): string =>
  frame.form === "be" && frame.part ? `the ${frame.part} of ${subject}` : subject;

/** A day takes "on" and any longer time "in"; a kind that the relation names introduces its object. */
function withObject({ literal }: Clause, frame: Predicate, words: string, object: string): string {
  if (literal?.kind === LiteralKind.DATE) {
    return join(words.replace(/\b(in|on|at)$/, literal.precision === 11 ? "on" : "in"), object);
  }
  if (frame.kind === "" || /\ban?$/.test(words)) return join(words.replace(/ ?\ban?$/, ""), indefinite(object));
  const named =
    frame.kind &&
    !literal &&
    !takesThe(object.replace(/^the /, "")) &&
    !/^the /i.test(object) &&
    !object.toLowerCase().includes(frame.kind);
  return join(words, named ? `the ${frame.kind}` : undefined, object);
}

export function yesNoQuestion(clause: Clause, subject: string, object: string): string {
  const { frame } = clause;
  if (frame.form !== "noun") {
    const { auxiliary, asked } = inflect(clause, frame);
    return ask(clause, auxiliary, holder(frame, subject), withObject(clause, frame, asked, object));
  }
  const noun = nounOf(clause, frame, subject);
  const verb = be(clause.past, agreesInPlural(clause, frame));
  if (clause.literal?.kind !== LiteralKind.QUANTITY) return ask(clause, verb, object, noun);
  const counted = countedThings(clause, frame);
  if (counted && object !== "1") return ask(clause, clause.past ? "did" : "does", subject, "have", object, counted);
  // After a name such as "Metro 5 Plus" or "Metro SL", a figure would seem a part of it.
  return ask(clause, verb, noun, /\d|\b\p{Lu}{1,3}$/u.test(subject) ? "equal to" : undefined, object);
}

/** What `yesNoQuestion` asks, as a clause: "the capital of Peru is Lima". */
export function statement(clause: Clause, subject: string, object: string): string {
  const { frame, when } = clause;
  if (frame.form !== "noun")
    return join(holder(frame, subject), withObject(clause, frame, inflect(clause, frame).stated, object)) + when;
  const counted = countedThings(clause, frame);
  if (counted && object !== "1") return join(subject, clause.past ? "had" : "has", object, counted) + when;
  return join(nounOf(clause, frame, subject), be(clause.past, agreesInPlural(clause, frame)), object) + when;
}

/** The things that a count is of, where the subject can be said to have them: "seats" in "number of seats". */
function countedThings(clause: Clause, { noun }: Noun): string | undefined {
  const things = /^(?:number of )?((?:[a-z-]+ )?[a-z-]+)$/.exec(noun)?.[1];
  if (
    !things ||
    !isCount(clause) ||
    /^(total|min|max|average|mean)|deaths|casualties|recoveries|injured|cases/.test(things)
  )
    return undefined;
  return isPlural(things.replace(/.* /, "")) && !things.split(" ").some(isParticiple) ? things : undefined;
}

/** What a question adds so that its answer has the precision and the unit of the fact. */
export function measureHint({ literal, unhinted }: Pick<Clause, "literal" | "unhinted">): string {
  if (unhinted) return "";
  if (literal?.unit) return `, in ${SPELLED_UNITS.get(literal.unit) ?? unitInPlural(literal.unit)}`;
  if (literal?.kind !== LiteralKind.DATE) return "";
  return literal.precision === 11 ? " (day, month and year)" : ` (${DATE_PARTS[literal.precision] ?? "roughly"})`;
}

export function objectQuestion(clause: Clause, subject: string): string {
  const { frame, literal } = clause;
  const hinted = { ...clause, when: clause.when + measureHint(clause) };
  if (frame.form === "noun") {
    const counted = countedThings(clause, frame);
    if (counted) return ask(clause, "How many", counted, clause.past ? "did" : "does", subject, "have");
    return ask(
      hinted,
      clause.objectPersonal || (!literal && !clause.objectKind && ROLE.test(frame.noun)) ? "who" : "what",
      be(clause.past, agreesInPlural(clause, frame)),
      nounOf(clause, frame, subject),
    );
  }
  const { auxiliary, asked } = inflect(clause, frame);
  const bare = asked.replace(/ ?\b(in|on|at)$/, "");
  if (literal?.kind === LiteralKind.DATE && bare !== asked) {
    if (clause.unhinted) return ask(clause, "When", auxiliary, holder(frame, subject), bare);
    const opening = literal.precision === 11 ? "On what date" : `In what ${DATE_PARTS[literal.precision] ?? "age"}`;
    return ask(clause, opening, auxiliary, holder(frame, subject), bare);
  }
  if (frame.kind === "" || /\ban?$/.test(asked)) return ask(clause, "What kind of thing", auxiliary, subject);
  const kind = literal ? undefined : (frame.kind ?? clause.objectKind);
  if (kind && PLACE.test(kind) && bare && bare !== asked)
    return ask(clause, "Where", auxiliary, holder(frame, subject), bare);
  return ask(
    hinted,
    kind ? `which ${kind}` : clause.objectPersonal ? "who" : "what",
    auxiliary,
    holder(frame, subject),
    asked,
  );
}

/** `who` is the phrase that asks: "who", "which river", "the spouse of which person". */
export function subjectQuestion(clause: Clause, who: string, object: string): string {
  const { frame } = clause;
  if (frame.form !== "noun")
    return ask(clause, holder(frame, who), withObject(clause, frame, inflect(clause, frame).stated, object));
  const has = clause.past ? "had" : "has";
  const counted = countedThings(clause, frame);
  if (counted && object !== "1") return ask(clause, who, has, object, counted);
  const noun = determined(clause, frame).replace(/\bthe /, clause.personal ? "their " : "its ");
  return ask(clause, who, has, object, "as", noun);
}

/** The object inside a longer chain: a phrase that names it, and perhaps a sentence that must come before. */
export function objectPhrase(clause: Clause, subject: string, mayNest: boolean): { phrase: string; sentence?: string } {
  const { frame } = clause;
  if (frame.form === "noun") return { phrase: nounOf(clause, frame, subject) };
  const { stated } = inflect(clause, frame);
  const plain = clause.objectPersonal
    ? "person"
    : /\b(located|based(?! on)|born|lives?|situated) (in|at|on)$/.test(stated)
      ? "place"
      : "entity";
  const kind = frame.kind || (clause.objectKind ?? plain);
  // "the country in which X is located" ends cleanly, where a stranded "in" would run into the rest.
  const [, words, preposition] =
    /^((?:is|was) \w+(?:ed|orn)|\w+(?:s|ed)) (in|on|at|to|by|with|from|for|after)$/.exec(stated) ?? [];
  if (mayNest && words && !clause.several) {
    return {
      phrase: join("the", kind, preposition, kind === "person" ? "whom" : "which", holder(frame, subject), words),
    };
  }
  // One clause inside another is hard to read, so the step gets a sentence of its own.
  const some = clause.several ? `at least one ${kind}` : `a certain ${kind}`;
  return {
    sentence: `${capitalise(join(holder(frame, subject), stated, some))}.`,
    phrase: `${clause.several ? "one such" : "that"} ${kind}`,
  };
}
