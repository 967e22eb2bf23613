// A parsed document, whatever its format. Navigation, code and front matter are already gone.

export interface Page {
  /** The path inside the imported folder. */
  file: string;
  title: string;
  /** The name of the site, if the file states it. */
  site?: string | undefined;
  sections: Section[];
  /** The file's own spelling of some text of a block, which in Markdown has its markup. */
  verbatim(text: string): string;
}

/** The blocks under one heading. In a PDF, a section also ends with its page. */
export interface Section {
  file: string;
  /** From the outermost. */
  headings: string[];
  pageNumber?: number | undefined;
  blocks: Block[];
}

export type Block = TextBlock | TableBlock;

/** A paragraph or a list item, without markup. */
export interface TextBlock {
  kind: "text";
  text: string;
  /** For a list item: the sentence that introduces its list, and the items that it is nested in. */
  leadIn: string[];
}

export interface TableBlock {
  kind: "table";
  /** The first is the header. */
  rows: string[][];
  /** The caption, or the sentence that introduces the table. */
  leadIn: string[];
}

/** A section's place as evidence gives it: "Plans > Included usage", or "page 3". */
export const placeOf = ({ headings, pageNumber }: Section): string =>
  [pageNumber && `page ${pageNumber}`, headings.join(" > ")].filter(Boolean).join(", ") || "top of the page";
