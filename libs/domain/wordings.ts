/**
 * The ways that the rules word one question. "tidy" is the default. "everyday" is the spoken form, with no unit; "alias"
 * names the subject by another name; "lower-case" has no capitals or question mark; and "search" is keywords alone.
 */
export const WORDINGS = ["tidy", "everyday", "alias", "lower-case", "search"] as const;
export type WordingName = (typeof WORDINGS)[number];

/** The wording of a question in customers' words that a model has rewritten. */
export const REWRITTEN = "rewritten";

/** A rewriter words every question, but in customers' words it is one wording among others, and gets every third. */
export const rewriteInterval = ({ customerWords }: { customerWords: boolean }): number => (customerWords ? 3 : 1);
