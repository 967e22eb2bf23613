// Where a fact came from, as people read it.
import { groupBy } from "../collections.ts";
import type { Question } from "../proto/halluhunter/common/v1/record_pb.ts";

export interface Place {
  file: string;
  /** A sheet and row, a path of headings, or a page. */
  place: string;
}

export interface EvidenceJson extends Place {
  /** For prose: the words that state the fact. */
  quote: string;
}

/** One for each fact whose source is known. */
export const evidenceJson = ({ facts }: Pick<Question, "facts">): EvidenceJson[] =>
  facts.flatMap(({ evidence }) =>
    evidence ? { file: evidence.file, place: evidence.place, quote: evidence.quote } : [],
  );

export const placeText = ({ file, place }: Place): string => (place ? `${file}, ${place}` : file);

export const evidenceText = (evidence: EvidenceJson): string =>
  `${placeText(evidence)}${evidence.quote && `: “${evidence.quote}”`}`;

/** Finds the section that holds a place. The place of a table's row begins with that of its section. */
export function sectionFinder<Section extends Place>(sections: Section[]): (within: Place) => Section | undefined {
  const deepestFirst = sections.toSorted((a, b) => b.place.length - a.place.length);
  const byFile = groupBy(deepestFirst, ({ file }) => file);
  const exact = new Map(sections.map((section) => [placeText(section), section]));
  return (within) =>
    exact.get(placeText(within)) ?? byFile.get(within.file)?.find(({ place }) => within.place.startsWith(place));
}
