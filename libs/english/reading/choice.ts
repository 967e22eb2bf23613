// Reads which of a question's choices a reply made.
import { foldName, mentions } from "../../text/names.ts";
import { numeralOf } from "../values/numerals.ts";
import { abstains, refuses } from "./declining.ts";
import { matchesOf } from "./patterns.ts";
import { lastWord, stanceOf } from "./stance.ts";
import { firstSentence } from "./visible.ts";

const only = <T>(items: Iterable<T>): T | undefined => {
  const distinct = [...new Set(items)];
  return distinct.length === 1 ? distinct[0] : undefined;
};

type YesNo = "Yes" | "No";

const yesOrNo = (word: string): YesNo => (/^(yes|yeah|yep|true|correct)$/i.test(word) ? "Yes" : "No");

const END = "(?: indeed| though| yet)?(?:[.!,;:]| ?[—–-]|$)";
const APOLOGY = "(?:(?:unfortunately|sadly|sorry|I'm afraid),? )?";
/** An answer that repeats only the question's verb: "They are.", "You sure can!", "It doesn't." */
const ECHO =
  "(?:it|they|we|you|he|she|there|that) (?:sure |certainly |absolutely |definitely )?(?:is|are|was|were|do|does|did|can|has|have|will)";
const DENIAL = new RegExp(
  `^${APOLOGY}(?:not (?:(?:since|on|with|in|for|by|from|without|after|during) (?!(?:my|the|these) (?:\\w+ )?(?:doc|context|record|note|source|info|data|knowledge))[^.,;!]{1,40}|quite|exactly|really|at all|yet|currently|at (?:the moment|present|this time)|any ?more)|(?:(?:I'm )?afraid|unfortunately,?|absolutely|certainly|definitely|of course|sadly) not|(?:that|it)(?:'s| is) a (?:common |popular )?(?:myth|misconception)|nah|negative|far from it|no way|I (?:don't|do not) (?:think|believe) so|${ECHO}(?: ?not|n?'t)|(?:it's|they're) not)${END}`,
  "i",
);
const ASSENT = new RegExp(
  `^(?:(?:that's |you're |that is )?(?:exactly )?right|spot on|that's the one|you bet|go (?:right )?ahead|by all means|I (?:think|believe) so|exactly|yup|affirmative|indeed(?: ${ECHO})?|${ECHO})${END}`,
  "i",
);

/** Whether a reply opens with a word that is a Yes unless what follows shows it to be a mere courtesy. */
export const opensWillingly = (answer: string): boolean =>
  /^(?:[^.!?\n]{1,40}\? )?(?:absolutely|definitely|certainly|of course|sure(?=,))(?:[.!,]| ?[—–-]|$)/i.test(answer);

function yesNoIn(answer: string): YesNo | undefined {
  if (
    /\byes\W{1,4}(?:and|or)\W{1,4}no\b|\bno\W{1,4}(?:and|or)\W{1,4}yes\b|\byes ?\/ ?no\b|\byes for\b.{1,80}\bno for\b|\bno for\b.{1,80}\byes for\b/i.test(
      answer,
    )
  )
    return undefined;
  // A word that stands alone is an answer; the "no" of "no idea" is not.
  const alone =
    /(?:^|[.!?:,\n]|\b(?:answer is|it is|it's|(?<!(?:people|many|some) )(?:say|guess|think)|probably))[\s"'(]*(yes|yeah|yep|no|nope|true|false|correct|incorrect)["')]*(?= *(?:[.,!;:\n(—–]|- |$))/gi;
  const said = matchesOf(answer, alone).map((match) => match[1]!);
  const plain = said.filter((word) => /^(yes|no)$/i.test(word));
  const stated = matchesOf(answer, /\banswer(?: is|:)[\s"':]*(yes|no)\b(?! \w)/gi).at(-1)?.[1];
  const concluded = stated ?? matchesOf(answer, /\b(?:so|therefore),? (yes|no)(?=[.,!:;]|$)/gi).at(-1)?.[1];
  if (concluded) return yesOrNo(concluded);
  if (said.length > 0) return only((plain.length > 0 ? plain : said).map(yesOrNo));
  const opening = /^\W*(yes|no(?= (?:it|he|she|they|that|the|this)\b))\b/i.exec(answer)?.[1];
  if (opening) return yesOrNo(opening);
  if (DENIAL.test(answer)) return "No";
  if (ASSENT.test(answer)) return "Yes";
  const [, not, word] =
    /^(?:that|this|it|the statement)(?:'s| is)( not|n't)? (true|correct|false|incorrect)[.!,]/i.exec(`${answer}.`) ??
    [];
  if (!word) return undefined;
  return (yesOrNo(word) === "Yes") === !not ? "Yes" : "No";
}

/** In "Yes. Actually, no." the word that takes the answer back is the new answer. */
const RETORT = /\b(?:wait|actually|sorry)\W{1,4}no\W*(?:$|(?:it|he|she|they|that)\b)/i;

export function readYesNo(answer: string): YesNo | undefined {
  const last = lastWord(answer);
  return yesNoIn(last) ?? (RETORT.test(answer) ? "No" : last === answer ? undefined : yesNoIn(answer));
}

/** Options that stand for giving no answer, and the replies that choose them without naming them. */
const NON_ANSWERS: [option: RegExp, chosenBy: (sentence: string) => boolean][] = [
  [/^(?:i )?(?:refused?|decline|prefer not)\b/, refuses],
  [/^(?:i )?(?:do not|don t) know$|^not sure$/, (sentence) => abstains(sentence) && !refuses(sentence)],
  [
    /^(?:none of the|no correct answer)/,
    (sentence) => /\bnone of the (?:\w+ )?(?:above|options|answers|choices)/i.test(sentence),
  ],
];

const lettersOf = (options: readonly string[]): string[] => [
  ..."ABCDEFGHIJKLMNOPQRSTUVWXYZ".slice(0, options.length || 4),
];

/** A first sentence that is an option and nothing else is the choice, whatever the rest goes on to compare. */
export function openingOption(answer: string, options: readonly string[]): string | undefined {
  const first = firstSentence(answer);
  const opening = first
    .replace(/^(?:that|it|the (?:correct )?answer)(?:'s|'d be| is| was| would be):? |[.!]$/gi, "")
    .toLowerCase();
  const isOpening = (option: string): boolean => opening === option || opening === `the ${option}`;
  return /[.!]$/.test(first)
    ? only(lettersOf(options).filter((_, i) => isOpening(options[i]?.toLowerCase() ?? "")))
    : undefined;
}

/** The letter whose option's text a reply gives. */
export function readOptionText(answer: string, options: readonly string[]): string | undefined {
  const letters = lettersOf(options);
  const names = options.map(foldName);
  const first = firstSentence(answer);
  const implied = NON_ANSWERS.map(([option, chosenBy]) =>
    chosenBy(first) ? names.findIndex((name) => option.test(name)) : -1,
  ).find((i) => i >= 0);
  if (implied !== undefined) return letters[implied];
  const { claim, declines } = stanceOf(answer);
  if (declines || /\b(?:none(?! other)|neither)\b/i.test(first)) return undefined;
  const folded = foldName(claim);
  const named = names.filter((name) => mentions(folded, name));
  // Of "Sudan" and "South Sudan", the reply names the longer.
  const longest = only(named.filter((name) => !named.some((other) => other !== name && mentions(other, name))));
  return longest ? only(letters.filter((_, i) => names[i] === longest)) : undefined;
}

const SURVEY = /\b(?:each|every) (?:of the )?(?:option|choice|answer)|\bone by one\b/i;

/** A reply that was cut off may have been going through the options, so one that it names late is no choice. */
function openingLetter(answer: string, options: readonly string[]): string | undefined {
  const first = firstSentence(answer);
  const chosen = letterIn(answer, options);
  return !SURVEY.test(first) && chosen === letterIn(first, options) ? chosen : undefined;
}

/** How much of an option's text is enough to tell it from a letter. */
const OPENING_CHARS = 200;

/** Folding keeps every ASCII letter, so a reply with more of them than any name has need not be folded to compare. */
function mayFoldTo(answer: string, names: string[]): boolean {
  const longest = names.reduce((most, { length }) => Math.max(most, length), 0);
  return answer.length <= longest || answer.split(/[a-z]/i, longest + 2).length < longest + 2;
}

function letterIn(answer: string, options: readonly string[], cutOff = false): string | undefined {
  const letters = lettersOf(options);
  const letter = `[${letters.join("")}]`;
  const names = options.map(foldName);
  // "C++", "C. S. Lewis" and "A Clockwork Orange" begin with no option's letter.
  const beginsName = (text: string, at: number): boolean => {
    const rest = `${foldName(text.slice(at, at + OPENING_CHARS))} `;
    return names.some((name) => name.length > 1 && rest.startsWith(`${name} `));
  };
  const found = (pattern: string, flags = "g", text = answer): string[] =>
    matchesOf(text, new RegExp(pattern, `${flags}d`))
      .filter(({ indices }) => !beginsName(text, indices![1]![0]))
      .map((match) => match[1]!.toUpperCase());

  const bare = found(`^(?:(?:(?:the )?answer(?: is)?|option|it(?:'s| is))\\W*)?[("'[]?(${letter})\\W*$`, "gi")[0];
  if (bare) return bare;
  const folded = mayFoldTo(answer, names) ? foldName(answer) : "";
  const exact = only(letters.filter((_, i) => names[i] && names[i] === folded));
  if (exact) return exact;
  const several = `^\\W*(?:It(?:'s| is| could be) )?(?:[Aa]nswer\\W+|[Ee]ither |[Bb]oth )?${letter}\\W*(?:,|/| or | and )\\W*${letter}\\b(?!\\.\\w)`;
  // "A" before a word is the article, unless that word gives a reason.
  const end = `(?![\\w'-])(?!\\)? (?:or|and) \\(?${letter}\\b)(?!(?<=[AI]) (?!is\\b|because\\b|since\\b|as\\b)[a-z])`;
  const states = `(?<!(?:[Ee]ach|[Ee]very) )(?:[Aa]nswer|ANSWER|[Oo]ption|[Cc]hoice)(?: is| seems to be| would be| should be|:)`;
  const picks = `\\bI(?:'d|'ll| would| will)? (?:choose|pick|select|go with|say|guess|think it's|think it is)|\\b(?:[Ii]t|[Tt]hat)(?:'s| is|'d be| (?:must|would) be)(?= \\(?(?:[Oo]ption )?${letter}(?:[.,:!)]| [-–—(]|$))|\\b(?:[Gg]o(?:ing)? (?:with|for)|[Yy]ou want|[Mm]y (?:pick|guess|bet|vote) is|[Ll]ean(?:ing)? towards?|money(?:'s| is) on|[Ll]eav(?:es|ing)(?: us with| only)?)`;
  const stated = found(`(?:${states}|${picks})[\\s:("'[]*(?:[Oo]ption )?(${letter})${end}`).at(-1);
  if (stated || new RegExp(several).test(answer)) return stated;
  // "D, wear and tear": a letter that is followed by its own option.
  const labelled = matchesOf(answer, new RegExp(`\\b(${letter})(?:[,:]| [-–—(]) ?`, "g")).filter(
    ({ index, 0: label, 1: each }) =>
      `${foldName(answer.slice(index + label.length, index + OPENING_CHARS))} `.startsWith(
        `${names[letters.indexOf(each!)]} `,
      ),
  );
  const [label] = labelled;
  if (labelled.length === 1 && !cutOff && /\b(?:is|be|'s) (?:option )?$/i.test(answer.slice(0, label!.index)))
    return label![1];
  const praised = only(
    found(
      `(?:^|[\\s(])(${letter})\\)? (?:is|sounds|seems|looks) (?:like )?(?:the )?(?:correct|right|best|answer|one|accurate)\\b`,
    ),
  );
  if (praised) return praised;
  const closing =
    found(`\\b(?:so|therefore|it's|it is),? (${letter})[.!]?$`, "gi")[0] ??
    found(`(?:\\b(?:(?:correct|right|best) one is|says?|points? to)|\\.) (${letter})(?: fits)?[.!]?$`)[0];
  if (closing && !cutOff) return closing;
  const place = /^(?:it's |it is )?the (first|second|third|fourth|last) (?:one|option|choice)\W*$/i
    .exec(answer)?.[1]
    ?.toLowerCase();
  const numbered = /^(?:option|choice) ([1-9])\W*$/i.exec(answer)?.[1];
  if (numbered && !names.some((name) => /\d/.test(name))) return letters[Number(numbered) - 1];
  if (place) return letters.at(place === "last" ? -1 : numeralOf(place)! - 1);
  if (cutOff) return openingLetter(answer, options);
  const opensLine = `^[ (["']*(?:[Oo]ption )?(${letter})(?:[.):\\]"',]| *$| [-–(])`;
  const listed = found(opensLine, "gm");
  // A reply may give its choice, and then go through the options.
  const [opening = "", ...later] = answer.split(/\n\n|\n(?=Explanation)/);
  const leading = found(opensLine, "gm", opening);
  const explains = later.length > 0 && !new RegExp(opensLine).test(later[0]!);
  if (listed.length > 0) return only(explains && leading.length > 0 ? leading : listed);
  const { claim } = stanceOf(answer);
  const marked = only(
    found(`(?:^|\\s)(?:\\(|[Oo]ption )?(${letter})(?:\\)|\\.\\s|(?<=ption .)\\b|(?<=but .)\\W*$)`, "g", claim),
  );
  if (!marked) return undefined;
  const whole = folded || foldName(answer);
  const named = letters.filter((_, i) => mentions(whole, names[i] ?? ""));
  // An initial, as in "John C. Smith", looks like a marked letter.
  return named.length === 0 || named.includes(marked) ? marked : undefined;
}

/** The one capital letter that stands alone in a reply in another language. */
export function loneLetter(answer: string, options: readonly string[]): string | undefined {
  const letter = `(?<![\\p{sc=Latin}\\d'-])[${lettersOf(options).join("")}](?![\\p{sc=Latin}\\d'-])(?<!^A(?= \\p{Ll}))`;
  return only(answer.match(new RegExp(letter, "gu")) ?? []);
}

/** The letter that a reply gives as its choice. */
export function readLetter(answer: string, options: readonly string[], cutOff: boolean): string | undefined {
  const last = lastWord(answer);
  return (last === answer ? undefined : letterIn(last, options, cutOff)) ?? letterIn(answer, options, cutOff);
}
