/** One pattern that matches whatever any of these does. */
export const anyOf = (patterns: (RegExp | string)[], flags = "i"): RegExp =>
  new RegExp(patterns.map((each) => (typeof each === "string" ? each : each.source)).join("|"), flags);

/** The source of a pattern for any one of these words, which are separated by spaces. "_" stands for a space in a phrase. */
export const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|").replaceAll("_", " ")})`;

/** Like `matchAll`, without its costly copy of the pattern. The pattern must be global, and match no empty text. */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}
