// Where facts came from. It is no part of a version: the same facts from a renamed file, or from other rows, are the
// same version. So it is stored with the graph's name, and each import replaces it.
import { gunzipSync, gzipSync } from "node:zlib";

export interface Evidence {
  file: string;
  /** A sheet and row, a path of headings, or a page. */
  place: string;
  /** For prose: the words that state the fact. */
  quote: string;
}

export interface GraphEvidence {
  /** Entry 0 is null, for facts that have none. */
  table: (Evidence | null)[];
  /** Fact `i` has `table[facts[i]]`, and row `i` of the timeline has `table[dated[i]]`. */
  facts: number[];
  dated: number[];
}

export const NO_EVIDENCE: GraphEvidence = { table: [null], facts: [], dated: [] };

export const evidenceOf = ({ table, facts }: GraphEvidence, fact: number): Evidence | undefined =>
  table[facts[fact] ?? 0] ?? undefined;

export const packEvidence = (evidence: GraphEvidence): Uint8Array => gzipSync(JSON.stringify(evidence), { level: 1 });

export const unpackEvidence = (parts: Uint8Array[]): GraphEvidence =>
  parts.length > 0 ? (JSON.parse(gunzipSync(Buffer.concat(parts)).toString()) as GraphEvidence) : NO_EVIDENCE;
