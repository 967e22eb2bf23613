// What a question says of where its fact comes from, so that it stands alone.
import type { WrittenValue } from "../../../../libs/english/values/written.ts";
import { foldName, mentions } from "../../../../libs/text/names.ts";
import { withoutWe } from "./company.ts";
import type { Page, Section } from "./page.ts";
import { hiding } from "./question.ts";

export interface Context {
  company: string | undefined;
  page: Page;
  section: Section;
  /** Counts something that is not asked. */
  skip(reason: string): void;
}

const SAYS_NOTHING =
  /^(?:faqs?|frequently asked questions|overview|introduction|general|details|notes?|summary|other|index|readme|home|help)$/;

const UNFINISHED = /\b(?:is|are|be|includes?|including|gets?|have|must|can|may|will|if|to|for|of|with|by|you|that):$/;

/** The headings above a section, without the page's title and those that say nothing. */
export function headingsOf({ page, section }: Context): string[] {
  return section.headings
    .map((heading) => heading.replace(/^(?:\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+|Q[:.]) |[.?:!]+$/g, ""))
    .filter(
      (heading) =>
        !SAYS_NOTHING.test(foldName(heading)) &&
        !foldName(heading)
          .split(" ")
          .every((word) => mentions(foldName(page.title), word)),
    );
}

/** Such as "About Norvika (Returns; Damaged parcels): ", and then the sentences that lead up to the question. */
export function openingOf(context: Context, leadIn: string[], answer: WrittenValue | undefined): string {
  const { company, page } = context;
  const title = SAYS_NOTHING.test(foldName(page.title)) ? [] : [page.title.replace(/[.?:!]+$/, "")];
  const safe = (text: string): string => withoutWe(answer ? hiding(text, answer) : text, company);
  const topics = [...title, ...headingsOf(context)].map((each) => safe(each).replace(/[?()]/g, "")).join("; ");
  const about = company && topics ? `${company} (${topics})` : company || topics;
  const sentences = leadIn.map(
    (each) => `${safe(each).replace(/[.:,;?!]*$/, "")}${UNFINISHED.test(each) ? ":" : "."} `,
  );
  return `${about ? `About ${about}: ` : ""}${sentences.join("")}`;
}
