// Whom each clause is about. It follows "it" from clause to clause and from turn to turn.
import { refersBack } from "../english/claims/claims.ts";
import { type Clause, clausesOf } from "../english/claims/clauses.ts";
import { wordsOf } from "../english/names/words.ts";
import { conceptFor, type Knowledge, type Thing } from "./knowledge.ts";
import { type Masked, NAME, Names, VARIANT } from "./names.ts";

export interface Subject {
  things: Thing[];
  /** `all`: it is said of each. `one`: it is said of one of them, or of something else, so it can only be supported. */
  of: "all" | "one";
  isNamed: boolean;
}

export interface BoundClause extends Clause {
  masked: Masked;
  /** For a table's cell, its headings. */
  above: Masked | undefined;
  /** Whom it is about, as far as it names nobody. */
  inherited: Subject;
  /** The variants that were last named before it, the latest first. */
  earlierVariants: string[][];
  /** Its whole sentence, masked, and where it starts there. */
  whole: string;
  start: number;
  /** The first thing that the next clause of its sentence names. */
  nextNamed?: Thing | undefined;
}

/** Each value is read with the rest of its sentence, so the time grows with the square of this. */
const MAX_SENTENCE_CHARS = 1500;
const NOBODY: Subject = { things: [], of: "one", isNamed: false };

/** Brings in a thing that the sentence is not about. */
const BESIDE = new RegExp(
  String.raw`\b(?:than|unlike|(?<!(?:might|may|also|would|you|I|d) )like|versus|vs\.?|over|as|compared (?:to|with)|instead of|(?:works?|pairs?|compatible|use it) (?:\w+ )?with|(?:successor|similar|alternative|upgrade) (?:to|of|from)|replaces|replaced by|beats|matches|fits) (?:the |our |a |that of the )?${VARIANT}? ?$`,
  "i",
);
const JOINED = new RegExp(
  String.raw`^(?: ?\([^()]*\))?(?:,|,? (?:and|or|nor|plus|\+))(?: the| our| an?)? (?:${VARIANT} )?$`,
);
const OTHER_ONE =
  /\b(?:the|our|an?|its) (?:other|former|latter|rest)\b|\b(?:another|others)\b|\b(?:\w+(?:er|est)|next|first|second|last|previous|base|basic|standard|regular|premium|budget|(?:more|most|less|least) \w+|\w+-\w+) (?:ones?|models?|versions?|options?|siblings?|alternatives?|sizes?|tiers?|plans?|editions?)\b/i;
const DESCRIBED = /^(?:\w+,? )?(?:the|our) ([a-z]+(?: [a-z]+)?) (?:is|are|has|have|costs?|comes?|weighs?)\b/i;
const PLURAL = /\b(?:both|neither|they|all (?:\w+ )?(?:are|have|come|of)|each (?:of|one|has|is|[a-z]+s))\b/i;

const unnamed = ({ things, of }: Subject): Subject => ({ things, of, isNamed: false });
const unique = <T>(items: T[]): T[] => [...new Set(items)];
const known = (things: (Thing | undefined)[]): Thing[] => unique(things.filter((thing) => thing !== undefined));
/** Whom a place in a clause is about, by the names before it. Names that "and" joins count together. */
export function subjectAt({ masked, inherited }: Pick<BoundClause, "masked" | "inherited">, before: string): Subject {
  const gaps = before.split(NAME);
  let last = gaps.length - 2;
  // In "A is lighter than B and has GPS", the verb goes back to A.
  while (
    last >= 0 &&
    BESIDE.test(gaps[last]!) &&
    /^[^(]*(?:\band|,) (?!which)|^ (?:at|with|by) /.test(gaps.slice(last + 1).join(""))
  ) {
    if (/^,? (?:at|with|by|costing|weighing) /.test(gaps[last + 1]!))
      // "compared with the B at $20" gives B's price. "cheaper than the B, at $10" may give either's.
      return /^ at /.test(gaps[last + 1]!) && !/than (?:the |our )?$/.test(gaps[last]!)
        ? { things: known([masked.things[last]]), of: "all", isNamed: false }
        : { things: known([...masked.things, ...inherited.things]), of: "one", isNamed: false };
    last--;
  }
  if (last < 0) return inherited;
  let first = last;
  while (first > 0 && JOINED.test(gaps[first]!) && !gaps[first]!.includes("(")) first--;
  // "A and B ($20)" and "A or B at $20" give B's price.
  if (/^ ?\([^)]*$|^,? (?:at|for) $/.test(gaps[last + 1]!)) first = last;
  const things = masked.things.slice(first, last + 1);
  return { things: known(things), of: things.includes(undefined) ? "one" : "all", isNamed: true };
}

/** Reads the turns of one conversation in order. */
export class Conversation {
  readonly #knowledge: Knowledge;
  readonly #names: Names;
  #focus: Subject = NOBODY;
  /** The subject of the sentence so far, apart from what it is compared with. */
  #main: Subject = NOBODY;
  #variants: string[][] = [];

  constructor(knowledge: Knowledge) {
    this.#knowledge = knowledge;
    this.#names = new Names(knowledge);
  }

  get inPlay(): Thing[] {
    return this.#names.inPlay;
  }

  /** Whom a clause is about when it names nobody. `last` is the subject of the clause before, in the same sentence. */
  #inherited(
    clause: Clause,
    { text }: Masked,
    above: Masked | undefined,
    last: Subject | undefined,
    previous: BoundClause | undefined,
  ): Subject {
    if (above?.things.length)
      return { things: known(above.things), of: above.things.length === 1 ? "all" : "one", isNamed: true };
    if (clause.follows !== undefined) {
      const masked = this.#names.mask(clause.follows);
      return subjectAt({ masked, inherited: this.#focus }, `${masked.text} (`);
    }
    if (previous?.masked.text.endsWith(NAME) && /^(?:which|whose) /.test(text)) {
      const things = known(previous.masked.things.slice(-1));
      return { things, of: "all", isNamed: false };
    }
    const current = last ?? this.#focus;
    if (
      this.inPlay.length === 2 &&
      current.of === "all" &&
      /^(?:\w+ )?the other(?: one)? (?:is|has|[a-z]+s) /i.test(text)
    )
      return { things: this.inPlay.filter((thing) => !current.things.includes(thing)), of: "all", isNamed: false };
    // Among several things, "the watch" may be any.
    const described = this.inPlay.length > 1 ? DESCRIBED.exec(text)?.[1] : undefined;
    const noun = described ? wordsOf(described) : [];
    const isDescribed = noun.length > 0 && !noun.some((word) => this.#knowledge.isTerm(conceptFor(word)));
    if (isDescribed || OTHER_ONE.test(text)) return { ...NOBODY, things: this.inPlay };
    // In "it's cheaper than the B, and it has GPS", the second "it" is the first.
    const isResumed = last?.of === "one" && /^(?:and|but) it\b/.test(text) && previous?.masked.things.length;
    const subject = isResumed ? this.#main : current;
    // "They" may be the Echo Buds.
    const isPluralName = subject.things.length === 1 && /s$/.test(subject.things[0]!.name.at(-1)?.text ?? "");
    if (!PLURAL.test(isPluralName ? text.replace(/^they(?!'re (?:both|all)| both| all| are both)/i, "") : text))
      return subject;
    const things = subject.things.length > 1 ? subject.things : this.inPlay;
    const isSure = things.length === 1 || (things.length === 2 && /\b(?:both|neither|each)\b/i.test(text));
    return { things, of: isSure || (last?.of === "all" && things === last.things) ? "all" : "one", isNamed: false };
  }

  /** The clauses of the next turn. Its text must be plain, as `visibleAnswer` gives it. */
  read(text: string): BoundClause[] {
    const bound: BoundClause[] = [];
    let sentence: BoundClause[] = [];
    let last: Subject | undefined;
    let topics: (Thing | undefined)[] = [];
    let length = 0;
    const endSentence = (): void => {
      const whole = sentence.map(({ masked }) => masked.text).join(", ");
      for (const clause of sentence) clause.whole = whole;
      const things = known(topics);
      if (topics.length > 0)
        this.#focus = {
          things,
          of: things.length === 1 && !topics.includes(undefined) ? "all" : "one",
          isNamed: false,
        };
      [sentence, last, topics, length] = [[], undefined, [], 0];
    };
    for (const clause of clausesOf(text)) {
      if (sentence[0] && sentence[0].sentence !== clause.sentence) endSentence();
      const above = clause.isCell ? this.#names.mask(clause.heading.slice(0, MAX_SENTENCE_CHARS)) : undefined;
      length += clause.text.length;
      const isRead = length <= MAX_SENTENCE_CHARS;
      if (!isRead) topics = [undefined];
      const met = this.inPlay.length;
      const masked = this.#names.mask(isRead ? clause.text : "");
      // The size that was asked of one thing need not hold for the next.
      if (met > 0 && this.inPlay.length > met && !sentence[0]) this.#variants = [];
      const previous = sentence.at(-1);
      const inherited = this.#inherited(clause, masked, above, last, previous);
      const start = previous ? previous.start + previous.masked.text.length + 2 : 0;
      // Spreading the clause would cost a twentieth of a whole check.
      const each: BoundClause = {
        text: clause.text,
        sentence: clause.sentence,
        heading: clause.heading,
        isQuestion: clause.isQuestion,
        isCell: clause.isCell,
        follows: clause.follows,
        masked,
        above,
        inherited,
        earlierVariants: this.#variants,
        whole: "",
        start,
        nextNamed: undefined,
      };
      if (previous) previous.nextNamed = masked.things[0];
      bound.push(each);
      sentence.push(each);
      if (masked.variants.length > 0) this.#variants = [masked.variants, ...this.#variants.slice(0, 3)];
      if (clause.follows !== undefined) continue;
      if (above?.things.length) {
        // After a table, "it" may be any of its things.
        this.#focus = { things: this.inPlay, of: this.inPlay.length === 1 ? "all" : "one", isNamed: false };
        continue;
      }
      const gaps = masked.text.split(NAME);
      const own = masked.things.filter((_, i) => !BESIDE.test(gaps[i]!));
      const goesOn =
        own.length > 0 &&
        !last &&
        !/^(?:The )?$/.test(gaps[0]!) &&
        refersBack(gaps[0]!, wordsOf(gaps[0]!).slice(0, 1)) &&
        !/\b(?:is|'s|be) (?:the|our) $/.test(gaps[0]!);
      topics.push(...(goesOn ? inherited.things : []), ...own);
      if (own.length === 0 && OTHER_ONE.test(masked.text) && this.inPlay.length > 1) topics.push(...inherited.things);
      if (own.length > 0 || !previous)
        this.#main =
          own.length === 0 ? inherited : { things: known(own), of: own.length > 1 ? "one" : "all", isNamed: false };
      const isBeside = masked.things.length > 0 && BESIDE.test(gaps.at(-2)!);
      // After "lighter than B", the next clause may be about either.
      last = isBeside
        ? { things: known([...masked.things, ...inherited.things]), of: "one", isNamed: false }
        : unnamed(subjectAt(each, masked.text));
      if (isBeside && /^(?:unlike|like|compared)/i.test(masked.text) && !previous) last = undefined;
    }
    endSentence();
    return bound;
  }
}

/** The things that a turn names. */
export const namedIn = (clauses: BoundClause[]): Thing[] => known(clauses.flatMap(({ masked }) => masked.things));
