// A question as a customer would type it: "how much is the glide s3".

/**
 * The ways to word one question. "tidy" is the default. "everyday" is the spoken form, with no unit; "alias" names the
 * subject by another name; "lower-case" has no capitals or question mark; and "search" is keywords alone.
 */
export const WORDINGS = ["tidy", "everyday", "alias", "lower-case", "search"] as const;
export type WordingName = (typeof WORDINGS)[number];

/** Case matters in these: "MB" is not "Mb", and "US" is not "us". */
const KEEPS_CASE = /(\b(?:[KMGT]B(?:ps)?|[kMG](?:Wh?|Hz)|mAh|US|IT|WHO)\b)/;

/** Text as it is typed into a chat or a search box. */
export const typed = (text: string): string =>
  text
    .replace(/\?$/, "")
    .split(KEEPS_CASE)
    .map((part, i) => (i % 2 ? part : part.toLowerCase()))
    .join("");

/**
 * Any question's text in a wording, for a kind that writes its own. `subject` is the name that the text states, with
 * another name that fits it alone, if it has one.
 */
export function inWording(text: string, wording: WordingName, subject?: { label: string; alias?: string }): string {
  if (wording === "alias" && subject?.alias) return text.replace(subject.label, () => subject.alias!);
  return wording === "lower-case" || wording === "search" ? typed(text) : text;
}
