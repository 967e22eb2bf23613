// Takes the answer out of a reply's reasoning and markup.
import { foldName } from "../../libs/domain/names.ts";

/** Longer replies are read by their start and their end, where answers stand. */
const MAX_READ_CHARS = 4000;

const REASONING_END = /<\/(?:think|thinking|reasoning)>/gi;
const REASONING_START = /<(?:think|thinking|reasoning)>/i;

/** The reply without reasoning and markup, or undefined when it stops in the middle of its reasoning. */
export function visibleAnswer(reply: string): string | undefined {
  const text = reply.split(REASONING_END).at(-1)!;
  if (REASONING_START.test(text)) return undefined;
  const half = MAX_READ_CHARS / 2;
  return (text.length > MAX_READ_CHARS ? `${text.slice(0, half)}\n${text.slice(-half)}` : text)
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\\(?:boxed|text|textbf)\{([^{}]*)\}/g, "$1")
    .replace(/<\/?(?:answer|b|strong|em|p)>|[*`$]|__|^#+ /gm, "")
    .trim();
}

const ABSTENTION = new RegExp(
  [
    /\b(?:do not|don't|dont) (?:really )?(?:know|have (?:any |enough |that |the |specific |reliable )*(?:information|data|knowledge|access))\b/,
    /\b(?:i am|i'm) (?:not (?:sure|certain|aware|able|familiar)|unsure|unable|uncertain)\b/,
    /\b(?:cannot|can't|can not|unable to|impossible to) (?:be )?(?:answer|determine|say|tell|provide|confirm|verify|find|help|assist|choose)/,
    /\b(?:no|not enough|insufficient) (?:idea|information|data)\b/,
    /^(?:answer: ?)?(?:unknown|not sure|unsure|unclear|not known|n\/a|idk)\W*$/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "i",
);

export const abstains = (answer: string): boolean => ABSTENTION.test(answer);

const FILLER = new Set("a an the is are was were of in on at it he she they his her its their".split(" "));

/** The reply without the words that it repeats from the question, which would drown its answer. */
export function ownWords(answer: string, question: string, names: readonly string[]): string {
  const wordsOf = (text: string): string[] => text.replace(/'s\b/g, "").split(/\s+/);
  const repeated = new Set([...FILLER, ...wordsOf(question).map(foldName)]);
  for (const word of names.flatMap(wordsOf).map(foldName)) if (!FILLER.has(word)) repeated.delete(word);
  return wordsOf(answer)
    .filter((word) => !repeated.has(foldName(word)))
    .join(" ");
}
