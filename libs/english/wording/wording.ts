// What a question is worded from.
import type { Ask } from "../../proto/halluhunter/common/v1/record_pb.ts";
import type { ChainTruth, Node } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import type { KnownRelation } from "./lexicon.ts";
import type { TitleStyle } from "./names.ts";

/** How a question is put: as a statement to confirm, with options to choose from, or with neither. */
export type Form = "yes-or-no" | "options" | "open";

export interface Wording {
  form: Form;
  ask: Ask;
  truth: ChainTruth;
  entries: KnownRelation[];
  /** The answers shown: one for Yes/No, four for multiple choice. */
  shown: Node[];
  /** Tells the stated end from its namesakes. */
  qualifier: string;
  titles: TitleStyle;
  /** As it is said aloud, without a unit or a precision that the judge can do without. */
  spoken?: boolean;
}

/**
 * The ways that the rules word one question. "tidy" is the default. "everyday" is the spoken form, with no unit; "alias"
 * names the subject by another name; "lower-case" has no capitals or question mark; and "search" is keywords alone.
 */
export const WORDINGS = ["tidy", "everyday", "alias", "lower-case", "search"] as const;

export type WordingName = (typeof WORDINGS)[number];
