// Where facts came from. It is no part of a version: the same facts from a renamed file, or from other rows, are the
// same version. So it is stored with the graph's name, and each import replaces it.
import { gunzipSync, gzipSync } from "node:zlib";
import { type EvidenceJson, type Place, sectionFinder } from "../../../libs/domain/evidence.ts";

export type Evidence = EvidenceJson;

export interface GraphEvidence {
  /** Entry 0 is null, for facts that have none. */
  table: (Evidence | null)[];
  /** Fact `i` has `table[facts[i]]`, and row `i` of the timeline has `table[dated[i]]`. */
  facts: number[];
  dated: number[];
  /** Every section of the imported documents in reading order, whether or not it gave a fact. */
  sections?: Place[];
}

export const NO_EVIDENCE: GraphEvidence = { table: [null], facts: [], dated: [] };

export const evidenceOf = ({ table, facts }: GraphEvidence, fact: number): Evidence | undefined =>
  table[facts[fact] ?? 0] ?? undefined;

/** How many facts each section gave. */
export function sectionsOf({ table, facts, sections = [] }: GraphEvidence): (Place & { facts: number })[] {
  const counted = sections.map((section) => ({ ...section, facts: 0 }));
  const find = sectionFinder(counted);
  for (const place of sections.length > 0 ? facts : []) {
    const section = table[place] && find(table[place]);
    if (section) section.facts++;
  }
  return counted;
}

export const packEvidence = (evidence: GraphEvidence): Uint8Array => gzipSync(JSON.stringify(evidence), { level: 1 });

export const unpackEvidence = (parts: Uint8Array[]): GraphEvidence =>
  parts.length > 0 ? (JSON.parse(gunzipSync(Buffer.concat(parts)).toString()) as GraphEvidence) : NO_EVIDENCE;
