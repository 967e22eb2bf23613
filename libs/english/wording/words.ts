// Parts of speech and inflection. This is the one file that knows the NLP library.
import nlp from "compromise/two";

interface Model {
  one: { lexicon: Record<string, string | string[] | undefined> };
  two: { switches: Record<string, string | undefined> };
}
interface Methods {
  two: {
    transform: {
      verb: {
        toInfinitive(word: string, model: Model, tense?: string): string;
        conjugate(word: string, model: Model): { PastTense: string; PresentTense: string };
      };
      noun: Record<"toPlural" | "toSingular", (word: string, model: Model) => string>;
    };
  };
}

const model = nlp.model() as Model;
const { verb, noun } = (nlp.methods() as Methods).two.transform;

const set = (words: string): ReadonlySet<string> => new Set(words.split(" "));

export const PREPOSITIONS = set(
  "of in at by to on for from with after as into within under than over through via against about upon onto between near per before during",
);
/** Words that are nouns too, but that name a relation as verbs. */
const VERBS_FIRST = set(
  "study repeal wear mandate treat cause border measure support supply host control need influence target block manufacture " +
    "design exhibit process cross drain power link match love like work play report star flow result trigger offer teach " +
    "own lead cover hold mark mention list orbit exploit implement test back guard cure lack use run permit grant overlie populate inherit end start",
);
const NOT_PLURAL = set(
  "series species status virus genus corpus census campus physics mathematics news lens gas bias alias canvas",
);
const NOUN_ENDING = /(ion|ment|ity|ness|ship|ance|ence|ist|ism|ic|om|or|er|ee|ant|ent|age|ry|ure|ing)$/;
const VERB_SHAPE = /(ate|ize|ise|ify|ibit)$|^(over|inter|under|con|re|de|en|dis|pre|sub|ex)[a-z]{3}/;

const tagsOf = (word: string): string[] =>
  Object.hasOwn(model.one.lexicon, word) ? [model.one.lexicon[word]!].flat() : [];

export const presentToBase = (word: string): string =>
  word === "has"
    ? "have"
    : /^(over|under)?[dlt]ies$/.test(word)
      ? word.slice(0, -1)
      : word
          .replace(/ies$/, "y")
          .replace(/(ss|sh|ch|x|zz|o)es$/, "$1s")
          .replace(/s$/, "");

export function pastToBase(word: string): string {
  return verb.toInfinitive(word, model, "PastTense") || word;
}

export const thirdPerson = (base: string): string =>
  base === "have"
    ? "has"
    : base
        .replace(/(?<=[^aeiou])y$/, "ie")
        .replace(/(?<=ss|sh|ch|x|o)$/, "e")
        .concat("s");

export const pastOf = (base: string): string => (base === "have" ? "had" : verb.conjugate(base, model).PastTense);

const endsInS = (word: string): boolean => /^[a-z-]+[^siu]s$/.test(word) && !NOT_PLURAL.has(word);

/** How surely a word is a verb in the third person: "contains" is one, "runs" may be, "characters" is not. */
export function verbhood(word: string): "sure" | "possible" | "no" {
  if (!endsInS(word)) return "no";
  const base = presentToBase(word);
  const tags = tagsOf(base);
  if (tags.includes("Infinitive") || VERBS_FIRST.has(base)) return "sure";
  if (tags.length > 0) return model.two.switches[base] === "Noun|Verb" ? "possible" : "no";
  if (NOUN_ENDING.test(base)) return "no";
  return VERB_SHAPE.test(base) ? "sure" : "possible";
}

/** A verb that is no noun, as in "remove branding". */
export const isBareVerb = (word: string): boolean =>
  tagsOf(word).includes("Infinitive") &&
  (!model.two.switches[word] || /^(cancel|export|import|edit|create|invite)$/.test(word));

export function isParticiple(word: string): boolean {
  const tags = tagsOf(word);
  if (word === "set" || tags.includes("Participle") || (tags.includes("PastTense") && word !== "shot")) return true;
  return (
    /^[a-z-]+[^e]ed$/.test(word) && word !== "hundred" && !/(shed|bed)$/.test(word.replace(/(ished|ibed|rbed)$/, ""))
  );
}

/** A past form that cannot be a participle, such as "gave". */
export const isSimplePast = (word: string): boolean =>
  /^(gave|took|wrote|became|came|began|drew|fell|flew|grew|ran|spoke|went)$/.test(word);

export function isAdjective(word: string): boolean {
  const tags = tagsOf(word);
  if (tags.length > 0 && model.two.switches[word] !== "Adj|Noun" && !/^(less|more|same)$/.test(word))
    return tags.includes("Adjective") || tags.includes("Comparable");
  return (
    /^(same|valid|less|more|greater|dual)$/.test(word) || /(ive|ous|ible|able|cent|dent|lent|ical|ar|ic)$/.test(word)
  );
}

export const isPlural = (word: string): boolean =>
  endsInS(word) || ["children", "people", "criteria", "media", "men", "women"].includes(word);

export const plural = (word: string): string => noun.toPlural(word, model);

export function indefinite(phrase: string): string {
  const acronym = /^[A-Z](?:[A-Z]|\b)/.test(phrase);
  const vowel = acronym
    ? /^[AEFHILMNORSX]/.test(phrase)
    : /^(?!uni(?!d|m|n)|us[eua]|uti|eu|one\b|uk)[aeiou]|^(hour|hono|heir)/i.test(phrase);
  return `${vowel ? "an" : "a"} ${phrase}`;
}
