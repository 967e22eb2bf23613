/** The wording of a question in customers' words that a model has rewritten. */
export const REWRITTEN = "rewritten";

/** A rewriter words every question, but in customers' words it is one wording among others, and gets every third. */
export const rewriteInterval = ({ customerWords }: { customerWords: boolean }): number => (customerWords ? 3 : 1);
