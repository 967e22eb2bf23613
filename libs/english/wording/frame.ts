// Section 2.2 of the paper: the parts of speech in a relation's name decide how its questions are built.
import {
  indefinite,
  isAdjective,
  isParticiple,
  isPlural,
  isSimplePast,
  PREPOSITIONS,
  pastToBase,
  presentToBase,
  verbhood,
} from "./words.ts";

export type Frame =
  /** "capital": the object is the capital of the subject. */
  | { form: "noun"; noun: string; plural: boolean; link: string }
  /** "educated at": the subject is, or was, educated at the object. With `part`, its lyrics are by the object. */
  | { form: "be"; rest: string; past: boolean; kind?: string; part?: string }
  /** "shares a border with": the subject does so with the object. */
  | {
      form: "verb";
      verb: string;
      base: string;
      rest: string;
      tense: "present" | "past" | "modal" | "perfect";
      kind?: string;
    };

/** Participles that say how things are, rather than what once happened. */
const STATES =
  /^(located|known|used|based|owned|spoken|situated|related|connected|associated|composed|found|practi[sc]ed|powered|operated|maintained|interested|expressed|calculated|derived|contained|made|measured|defined|covered|served|managed|regulated|encoded|supported|affected|caused|treated|linked|named|shown|described|depicted|represented|characteri[sz]ed|included|required|accredited|licensed|affiliated|endorsed|disputed|attested|studied|played|worshipped|sold|drained|innervated|inhabited|surrounded|divided|classified|indexed|hosted|carried|worn|followed|preceded|permitted|allowed|recogni[sz]ed|protected|approved|certified|authori[sz]ed|stated|set|listed|registered|ranked)$/;
/** Past forms that take no "was": the subject itself died, or worked. */
const INTRANSITIVE =
  /^(died|lived|worked|starred|appeared|participated|competed|graduated|occurred|originated|debuted|resided|fought|belonged|contributed|emigrated|won)$/;
/** "member of political party" names the kind of its object; "place of birth" does not. */
const RELATIONAL =
  /^(member|part|participant|product|natural product|edition|translation|version|instance|subclass|variant|ingredient|active ingredient|crew member|candidate|present|symptom|anthem|namesake)$/;
const OWN_KIND = /^(item|statement|territory|structure|work|subject|entity|election)$/;
/** After "of" or "in", these name the object: "history of topic". */
const OBJECT_KIND = /^(topic|function|election|period|taxon|series|club or team|software library|territory)$/;
const ABSTRACT = /(ion|ence|ance|ity|ship|ment|act|est|link|border|effect|role|acy)$/;
const NO_ARTICLE = /^(part|capital|home|host|made|native|next|close)$/;
const MASS =
  /^(information|access|jurisdiction|authority|control|influence|responsibility|expression|activity|flow|territory|\w+i[sz]ation)$/;

/** Drops what only a database needs, and spells "a/b" out. */
function wordsOf(label: string): string[] {
  const plain = label
    .replace(/\(s\)/g, "")
    .replace(/(?<=\p{Ll})\s*\/\s*(?=\p{Ll})/gu, " or ")
    .trim();
  const words = plain.split(/\s+/);
  // "Capital" and "Located In" are headings; "Democracy Index" is a name.
  const heading =
    words.length === 1 || words.some((word) => word !== word.toLowerCase() && PREPOSITIONS.has(word.toLowerCase()));
  const titled = heading && words.every((word) => /^\p{Lu}\p{Ll}*$/u.test(word) || PREPOSITIONS.has(word));
  return titled ? words.map((word) => word.toLowerCase()) : words;
}

const isPreposition = (word: string | undefined): boolean => word !== undefined && PREPOSITIONS.has(word);

/** Splits "in or next to body of water" into its prepositions and the kind of object that follows them. */
function splitKind(words: string[]): { rest: string; kind?: string } {
  if (words.length === 0 || isPreposition(words.at(-1))) return { rest: words.join(" ") };
  let end = words.findIndex(isPreposition) + 1;
  while (end > 0 && (isPreposition(words[end]) || words[end] === "or" || words[end] === "next")) end++;
  const kind = words
    .slice(end)
    .join(" ")
    .replace(/^(the|an?) /, "");
  return { rest: words.slice(0, end).join(" "), kind };
}

/** "border with" gets its article, as in "shares a border with". */
function withArticle(words: string[]): string[] {
  const nouns = words.slice(0, words.findIndex(isPreposition));
  const head = nouns.at(-1);
  if (
    !head ||
    isPlural(head) ||
    MASS.test(head) ||
    /^(an?|the|up|one|two|more|no|part|place)$/.test(nouns[0]!) ||
    /ly$/.test(head)
  )
    return words;
  return [indefinite(words[0]!), ...words.slice(1)];
}

function verbFrame(
  verb: string,
  base: string,
  words: string[],
  tense: "present" | "past" | "modal" | "perfect",
): Frame {
  const others = words
    .join(" ")
    .replace(/ ?\(.*\)$/, "")
    .split(" ")
    .filter(Boolean);
  return {
    form: "verb",
    verb,
    base,
    tense,
    ...splitKind(isPreposition(others.at(-1)) && tense !== "perfect" ? withArticle(others) : others),
  };
}

function nounFrame(words: string[]): Frame {
  const bare = words
    .join(" ")
    .replace(/ ?\(.*\)$/, "")
    .split(" ");
  const inner = bare.findIndex((word, i) => i > 0 && isPreposition(word));
  const head = bare.slice(0, inner < 0 ? undefined : inner);
  const trailing = head.length > 1 && isParticiple(head.at(-1)!) ? head.at(-1)! : undefined;
  // "the language used of X" and "the source of energy of X" read badly.
  const link = /^(produced|made|sold|won|received|held|completed|played|scored)$/.test(bare.at(-1)!)
    ? "by"
    : trailing || inner > 0
      ? "for"
      : "of";
  return { form: "noun", noun: words.join(" "), plural: isPlural(head.at(trailing ? -2 : -1)!), link };
}

/** A name that ends in a preposition, and starts with no verb: "owner of", "adjacent to", "lyrics by". */
function prepositionFrame(words: string[]): Frame {
  const [head, last] = [words.at(-2)!, words.at(-1)!];
  const be = (rest: string): Frame => ({ form: "be", rest, past: false });
  if (head === "same" || head === "opposite") return be(`the ${words.join(" ")}`);
  if (last !== "of" && (isAdjective(head) || isParticiple(head))) {
    const adverbs = words.slice(0, -2).every((word) => /ly$|^(not|more|less|well)$/.test(word));
    if (adverbs) return be(words.join(" "));
  }
  if (last === "by") return { form: "be", rest: "by", past: false, part: words.slice(0, -1).join(" ") };
  if (last !== "of" && last !== "for" && ABSTRACT.test(head) && !/^(\w+ment|solution) to$/.test(`${head} ${last}`))
    return verbFrame("has", "have", words, "present");
  return be(
    NO_ARTICLE.test(words.slice(0, -1).join(" ")) && head !== "capital"
      ? words.join(" ")
      : head === "capital" || isPlural(head)
        ? `the ${words.join(" ")}`
        : indefinite(words.join(" ")),
  );
}

/** Undefined when no sound question can be built on the name. `measured` says that its object is a quantity. */
export function frameOf(label: string, measured = false): Frame | undefined {
  const words = wordsOf(label);
  const [first, second] = words as [string, string?];
  const others = words.slice(1);
  if (
    words.every(isPreposition) ||
    /[?:]|\b(here|this|that|DEPRECATED)\b|^(including|excluding|regarding|had .*)$/.test(label)
  )
    return undefined;

  if (first === "is" || first === "was" || first === "isa") {
    if (others.length === 0) return { form: "be", rest: "", past: false, kind: "" };
    if (!others.some(isPreposition) && !/^an?$/.test(others.at(-1)!)) return undefined;
    if (/^an?$/.test(others.at(-1)!)) return { form: "be", rest: others.join(" "), past: first === "was" };
    const whole = /^(an?|the)$/.test(second!) || isPreposition(second) || isParticiple(second!.replace(",", ""));
    const predicate = whole ? undefined : frameOf(others.join(" "));
    const frame = predicate?.form === "be" ? predicate : { form: "be" as const, ...splitKind(others) };
    return { ...frame, past: first === "was" };
  }
  if (first === "the" && second) return nounFrame(others);
  if (first === "has" && second) {
    if (isParticiple(second) && isPreposition(words[2])) return verbFrame("has", second, words.slice(2), "perfect");
    return isPreposition(words.at(-1))
      ? verbFrame("has", "have", others, "present")
      : nounFrame(others.filter((word, i) => i > 0 || !/^(an?|the)$/.test(word)));
  }
  if (/^(may|can|must)$/.test(first) && second) return verbFrame("can", second, words.slice(2), "modal");
  if (first === "does" && second === "not" && words[2]) {
    return words[2] === "have" && words[3] ? verbFrame("lacks", "lack", words.slice(3), "present") : undefined;
  }

  // An adverb may come first: "not found in", "partially coincident with".
  const lead = /ly$|^not$/.test(first) && second ? 1 : 0;
  const [word, next] = [words[lead]!, words[lead + 1]];
  if (INTRANSITIVE.test(first) || isSimplePast(first)) return verbFrame(first, pastToBase(first), others, "past");
  const opensPredicate = isPreposition(next) || (next === "or" && isParticiple(words[lead + 2] ?? ""));
  if (isParticiple(word) && opensPredicate && !(measured && next === "of")) {
    return { form: "be", past: !STATES.test(word), ...splitKind(words) };
  }
  if (isParticiple(word) && !next) return undefined;
  const verb = measured && !isPreposition(next) ? "no" : verbhood(word);
  const beforePreposition =
    isPreposition(next) && next !== "of" && next !== "per" && (!measured || isPreposition(words.at(-1)));
  if (
    (verb === "sure" && next !== "of" && next !== "and" && next !== "per" && (!measured || beforePreposition)) ||
    (verb === "possible" && beforePreposition && next !== "for")
  ) {
    const said = words.slice(0, lead + 1).join(" ");
    return verbFrame(said, presentToBase(said), words.slice(lead + 1), "present");
  }
  // "symbol represents": the noun is the subject's own kind.
  if (words.length === 2 && !measured && verbhood(second!) === "sure" && /^(re|de|con|in)[a-z]{4}/.test(second!)) {
    return verbFrame(second!, presentToBase(second!), [], "present");
  }
  // So it is in "territory claimed by". In "plot expanded in", the subject has the plot.
  if (words.length === 3 && isParticiple(second!) && isPreposition(words[2]) && words[2] !== "of") {
    const predicate = frameOf(others.join(" "));
    return OWN_KIND.test(first) || predicate?.form !== "be" ? predicate : { ...predicate, part: first };
  }
  // Any other name that is a whole clause has a subject of its own, and no place for ours.
  const finite = (each: string): boolean => /^(has|is|are|was)$/.test(each) || (!measured && verbhood(each) === "sure");
  if (
    others.some(finite) ||
    (isPreposition(words.at(-1)) && (measured || (words.length > 3 && isParticiple(words.at(-2)!))))
  )
    return undefined;
  // "grants" may be a verb or a noun, and the two mean different things.
  if (words.length === 1 && verb === "possible" && !/(colou?r|part|tag|port|size|name|type|award)s$/.test(first))
    return undefined;
  if (isPreposition(first)) return { form: "be", past: false, ...splitKind(words) };
  if (isPreposition(words.at(-1)) && !measured) return prepositionFrame(words);

  const at = words.findIndex(isPreposition);
  const head = words.slice(0, at).join(" ");
  if (
    at > 0 &&
    !measured &&
    (RELATIONAL.test(head) ||
      (words[at] !== "for" && OBJECT_KIND.test(words.slice(at + 1).join(" "))) ||
      (at === 1 && words[1] !== "of" && head !== "right" && isAdjective(head)))
  ) {
    const frame = prepositionFrame(words.slice(0, at + 1));
    if (frame.form !== "noun") return { ...frame, kind: splitKind(words).kind ?? "" };
  }
  return nounFrame(words);
}
