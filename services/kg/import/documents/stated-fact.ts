import type { Evidence } from "../../graph/evidence.ts";

/** A fact that a document states, as rules or a model found it. */
export interface StatedFact {
  /** What the fact is about: a product, a plan, or else the page's title. */
  subject: string;
  /** What is asked of the subject, without the value: "price per month", or a sentence with "…" in its place. */
  asked: string;
  /** When it holds: a plan, a region, a heading, "if cancelled within 30 days". */
  conditions: string[];
  /** As the page writes it: "$5", "5 to 7 business days", "Frankfurt", "yes". */
  value: string;
  /** Asks for the value, and stands alone. If the value is yes or no, it is a Yes/No question. */
  question: string;
  /** A Yes/No question with `{object}` in the value's place. The default is `question` and then "Is it {object}?". */
  yesNo?: string | undefined;
  /** The heading of its column, if it is from a table. */
  column?: string;
  /** The same for the items of one list, if it is from one. */
  list?: string;
  evidence: Evidence;
}
