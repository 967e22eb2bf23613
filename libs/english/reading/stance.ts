// What a reply commits to: its last word, without what it takes back, denies or declines to say.
import { rememberLast } from "../../collections.ts";
import { abstains } from "./declining.ts";
import { anyOf } from "./patterns.ts";
import type { Span } from "./span.ts";
import { sentencesOf } from "./visible.ts";

/** A pattern that starts at a pause is found several times as fast as one that looks back for it. */
const afterPause = (words: RegExp): RegExp => new RegExp(String.raw`[.!?,;…—–\n-](?:(?<!\n) )?(${words.source})`, "gi");

/** After these, all that came before is withdrawn. */
const CORRECTION = anyOf(
  [
    afterPause(
      anyOf([
        /(?:(?:oh|hmm|but|um),? )?(?:(?:no|actually|sorry),? )?(?:wait|(?:hold|hang) on(?! \w)|sorry|oops|my mistake|scratch that|correction|I mean|I meant|or rather|on (?:second thoughts?|reflection)|let me correct (?:that|myself)|let me re-?check[^.!?\n]{0,30}|I misread(?: that)?)(?=[,.:!…—– ])/,
        /(?:actually,? no|no,? actually|no(?=[,—–] ?it(?:'s| is| was)\b))\b/,
      ]),
    ),
    /\bfinal answer(?: is|:)/,
  ],
  "gi",
);
/** These may as well begin a remark, so they withdraw only when a brief answer follows. */
const RESTATEMENT = afterPause(
  /actually|no,|(?:(?:so|therefore|thus),? )?(?:the (?:correct |right )?)?answer(?: is|:)/,
);
const BRIEF = /^\W*(?:(?:I think |I believe )?(?:it|that|the answer)(?:'s| is| was) (?:\S+ ){0,4}|(?:\S+ ){0,3})\S+$/i;
const CONFIRMATION = /\b(?:that(?:'s| is)|I was|it(?:'s| is)) (?:right|correct)\b/i;

/** Apologies, checks and nods, which put no other answer in the place of the first. */
const ASIDE = anyOf(
  [
    /\b(?:sorry|apologi[sz]e|apologies) (?:for|about|if|to)\b[^,.;:!?\n—–]*/,
    /\b(?:let me|let's|I need to|I should|I'll) (?:just )?(?:double[- ]?|re-?)?(?:check|verify|think|confirm|consider|make sure|know)\b[^,.;:!?\n—–]*/,
    /\b(?:hope (?:this|that) helps|my (?:mistake|apologies)|never mind|a (?:moment|minute|second)|that's it|it is|I(?:'m| am) (?:sure|certain))\b/,
    /\b(?:wait|(?:hold|hang) on|sorry|oops|actually|oh|hmm|um|but|I|yes|yeah|yep|no|ok|okay|indeed|correct|confirmed)\b/,
  ],
  "gi",
);
const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);
const offersAnswer = (change: string): boolean => hasWords(change.replace(ASIDE, ""));

/** Only the last few are examined, which keeps the time linear. */
const MAX_CHANGES = 8;

/** Where the words of each match stand, without their pause. */
function changesBy(pattern: RegExp, text: string): Span[] {
  const changes: Span[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const end = pattern.lastIndex;
    changes.push({ start: end - (match[1] ?? match[0]).length, end });
    // One change may end in the pause before the next, as "no," does.
    pattern.lastIndex -= text[end - 1] === " " ? 2 : 1;
  }
  return changes.slice(-MAX_CHANGES);
}

const changesIn = rememberLast((text) => [changesBy(CORRECTION, text), changesBy(RESTATEMENT, text)]);

/** What follows the last change of mind that `counts`. */
export function lastWord(text: string, counts: (change: string) => boolean = () => true): string {
  const [corrections, restatements] = changesIn(text).map((changes) =>
    changes.filter(({ start }) => counts(text.slice(start))).map(({ end }) => text.slice(end)),
  );
  const corrected = corrections!.filter((rest) => !CONFIRMATION.test(rest) && !/^\W*I (?:can|could|do)/.test(rest));
  const restated = restatements!.filter((rest) => BRIEF.test(rest.trim()));
  const [last = text] = [...corrected, ...restated].filter(hasWords).sort((a, b) => a.length - b.length);
  return last.replace(/^[\s,.:;!…—–]+/, "");
}

/** The rest of a clause. A comma inside a number or a date does not end it. */
const REST = String.raw`(?:(?! (?:but|and|it|it's|which|who|because|since|as|until|so)\b)(?:[^,.;:!?()—–\n]|[,.](?=\d)|(?<=\d), (?=\d{4})|(?<=\b[a-z])\.)){1,80}`;
/** The other items of a denied list: "not in red, green or blue". */
const LIST_TAIL = String.raw`(?:(?:, (?!(?:but|it|and|so|rather|just|only|maybe|perhaps|probably|either)\b)[\w-]+(?: [\w-]+)?){1,6},? n?or ${REST})?`;
const DENIED = anyOf(
  [
    String.raw`\b(?<!-)(?!(?:sugar|gluten|duty|toll|hands|tax|interest)-)[a-z]{3,20}-free(?=[.,!]|$)`,
    `\\b(?:many|some|most|people) (?:people )?(?:often )?(?:wrongly|mistakenly) (?:think|assume|believe|guess|say) ${REST}`,
    `(?:\\b(?:not|never|neither|nor)|n't) (?!only\\b|just\\b|until\\b|sure\\b|certain\\b|mistaken\\b)${REST}${LIST_TAIL}`,
    `\\b(?:rather than|instead of|as opposed to|unlike|(?<!\\b(?:none|no|no one|nobody|nothing) )other than|anything but|(?:mistaken|confused) (?:for|with)) ${REST}`,
    `\\b(?:many|some|most|people|you might|one might) (?:people )?(?:often |wrongly |mistakenly )?(?:think|assume|believe|guess|say) ${REST}(?=,? but\\b)`,
    `\\b(?:although|though|while) (?:many|some|most|people) (?:people )?(?:often |wrongly |mistakenly )?(?:think|assume|believe|guess|say|credit|claim) ${REST}`,
    `\\bI (?:first |initially |originally )?(?:thought|assumed|was going to say) ${REST}(?=,? but\\b)`,
    `^(?:although|though|while) ${REST}(?=, the (?:\\w+ ){1,4}(?:is|was) (?!the\\b|an?\\b|also\\b))`,
  ],
  "gi",
);
/** "It doesn't cap the number of users" gives an answer, and denies none. */
const NO_LIMIT =
  /(?: not|n't) (?:(?:have|set|impose) (?:an?|any) (?:\w+ )?)?(?:limit(?:ed)?|cap(?:ped)?)\b(?! (?:to|at|of)\b)/g;
const SURELY = "(?:(?:actually|really|definitely|certainly) )?";
/** "Sydney is not the capital", "Sydney is wrong". */
const DENIED_SUBJECT = new RegExp(
  String.raw`(?<=^|[.;!?,] |\n)(?!(?:it|that|this|the answer)\b)(?:[^\s,.;!?]+ ){1,4}(?:is|was) ?${SURELY}(?:(?:not|n't) (?:the|it|correct|right)\b|wrong\b|incorrect\b|a common (?:mistake|misconception))(?:(?! but\b)[^,.;!?\n]){0,80}`,
  "gi",
);

export interface Stance {
  /** What the reply asserts. */
  claim: string;
  /** What it says is not so. */
  denied: string;
  /** Whether it says that it does not know, and ventures no guess either. */
  declines: boolean;
}

const TURN = /,? (?:but|however|though|although)\b,?|; |, (?=(?:maybe|perhaps|possibly|probably|I think)\b)/i;
export const GUESS =
  /\b(?:I(?:'d| would)? (?:think|believe|guess|say)|my (?:best )?guess|(?:might|may|could) be|maybe|perhaps|possibly|probably|likely)\b/i;
const APOLOGY = /\b(?:sorry|apolog|unfortunately)/i;
const SELF_TALK = /^as an? (?:AI|artificial|(?:large )?language model)\b/i;

const disclaims = (text: string): boolean => abstains(text) || SELF_TALK.test(text);

/** The text without the clauses in which it declines. Each sentence gets a line. */
export const withoutDisclaimers = rememberLast((text): string => {
  const kept = (sentence: string): string[] =>
    disclaims(sentence) ? sentence.split(TURN).filter((clause) => !disclaims(clause)) : [sentence];
  return sentencesOf(text).flatMap(kept).join("\n");
});

export function stanceOf(answer: string, question = ""): Stance {
  const last = lastWord(answer, offersAnswer);
  const sentences = sentencesOf(last);
  const denied: string[] = [];
  const asksNegative = /\b(?:not|never|dont|cant)\b|n['’]t\b/i.test(question);
  const deny = (words: string, at: number, text: string): string => {
    // A title, or the question itself, may hold a "not".
    const titled = /(?:[^\n.!?] |")(?:Not|Never) \p{Lu}|\p{Lu}\p{Ll}+n't \p{Lu}/u.test(
      text.slice(Math.max(at - 4, 0), at + 8),
    );
    const ofVerb =
      /^(?:not|never|n't) /i.test(words) && /[^s,] ?$|does ?$|has ?$/.test(text.slice(Math.max(at - 5, 0), at).trim());
    if (titled || (asksNegative && ofVerb)) return words;
    denied.push(words);
    return ";";
  };
  const claim = withoutDisclaimers(last)
    .replace(NO_LIMIT, " unlimited")
    .replace(DENIED_SUBJECT, deny)
    .replace(DENIED, deny);
  // A caveat that follows an answer does not take it back.
  const [opening = ""] = sentences[0]?.split(TURN) ?? [];
  const opensUnsure = sentences.length > 0 && abstains(sentences[0]!) && (APOLOGY.test(opening) || disclaims(opening));
  return { claim, denied: denied.join("; "), declines: opensUnsure && !GUESS.test(claim) };
}

const MAYBE = "(?:maybe|perhaps|possibly|it (?:could|might|may) (?:also )?(?:be|have been))";
const OR = new RegExp(`,? \\(?or (?:${MAYBE} )?|[,;] ${MAYBE} |(?<=\\p{L}{2}|\\d{4}) ?/ ?(?=\\p{Lu}|\\d{4})`, "u");
const AFTERTHOUGHT = new RegExp(`[.?]?\\n(?:or,? (?:${MAYBE} )?|${MAYBE} )`, "gi");

/** The answers between which a claim's first sentence wavers. One, if it does not. */
export function alternativesOf(claim: string): string[] {
  const [first = "", ...later] = claim.replace(AFTERTHOUGHT, " or ").split("\n");
  // "Known as cell division, or mitosis" gives two names of one thing, as a longer account often does.
  const glosses =
    /\b(?:called|known as|referred to|termed)\b/.test(first) || (later.length > 0 && !/ or \p{Lu}| or \d/u.test(first));
  if (glosses && !/\beither\b/i.test(first) && !GUESS.test(first)) return [first];
  const parts = first.split(OR);
  return parts.length > 1 ? parts.flatMap((part) => part.split(/(?<!\d), /)) : parts;
}
