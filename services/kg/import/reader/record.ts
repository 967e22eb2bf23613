// What a reader found, as it is stored with the graph's name. Later imports read only what this does not cover.

/** A stated fact whose quote is plain text, and whose place is that of its passage. */
export interface ReadFact {
  subject: string;
  asked: string;
  conditions: string[];
  value: string;
  question: string;
  quote: string;
}

export interface ReadPassage {
  /** The file and the place in it, by which the passage is known again after its text has changed. */
  at: string;
  facts: ReadFact[];
  /** Hashes of the rule-made facts that gave way to these, or failed the check. */
  replaced: string[];
  /** Set if a reply could not be used, so that the next import with a reader tries again. */
  unfinished?: boolean;
}

export interface ProposedMapping {
  text: string;
  /** The user's own mapping, if the proposal only added to one. */
  basis?: string | undefined;
  /** The headings that the reader was shown. */
  headings: string[];
  /** A hash of those and of the reader. While it stays the same, the reader is not asked again. */
  columns: string;
}

export interface ReaderRecord {
  target: string;
  model: string;
  mapping?: ProposedMapping;
  /** By each passage's key. */
  passages: Record<string, ReadPassage>;
}
