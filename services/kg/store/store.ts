import type { Authority } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { GraphContent, Topic } from "../graph/content.ts";
import { type GraphEvidence, packEvidence } from "../graph/evidence.ts";
import type { Graph } from "../graph/graph.ts";
import type { ImportRecord } from "../import/options.ts";
import type { Condition } from "../topics/criteria.ts";

/** What is known of a version without loading it. */
export interface GraphStats {
  facts: number;
  entities: number;
  relations: number;
  literalFacts: number;
  topics: Topic[];
  /** The first day on which other dated rows hold. */
  changesOn?: string;
}

/** It belongs to a version under one name, and is no part of the content. */
export interface StoredAuthority {
  /** Unspecified for a graph that version 0.1.0 stored. */
  authority: Authority;
  /** Whether a user chose it. Later imports of the name then keep it. */
  authorityChosen: boolean;
}

export interface GraphEntry extends GraphStats, StoredAuthority {
  name: string;
  version: string;
  importedAt: number;
}

export interface GraphStore {
  /**
   * Stores a version whole or not at all, and makes it the newest of `name`.
   * Resolves to false when the version was stored already.
   */
  save(name: string, version: string, content: GraphContent, reading?: ImportRecord): Promise<boolean>;
  setAuthority(name: string, version: string, authority: StoredAuthority): Promise<void>;
  /** The import record of `name`, or of every graph. It is deleted with the graph's last version. */
  readings(name?: string): Promise<Map<string, ImportRecord>>;
  /** One version of `name`, or its newest. */
  find(name: string, version?: string): Promise<GraphEntry | undefined>;
  /** The newest version of every name, in any order. */
  list(): Promise<GraphEntry[]>;
  /** Every version of `name`, in any order. */
  versions(name: string): Promise<GraphEntry[]>;
  /**
   * Takes a version from `name`, whose newest is then the one imported last.
   * Its content and embeddings go once no name has it.
   */
  remove(name: string, version: string): Promise<void>;
  load(version: string): Promise<GraphContent>;
  /** As the latest `save` of this name and version gave it. */
  loadEvidence(name: string, version: string): Promise<GraphEvidence>;
  /** The ids of the entities that meet every condition, in any order. */
  select(graph: Graph, conditions: Condition[]): Promise<string[]>;
  /** The first one saved is kept. */
  saveEmbedding(version: string, embeddingVersion: string, vectors: Float32Array): Promise<void>;
  loadEmbedding(version: string, embeddingVersion: string): Promise<Float32Array | undefined>;
  check(): Promise<void>;
}

export function statsOf({ nodes, relations, topics, objects, timeline }: GraphContent): GraphStats {
  const entities = nodes.reduce((total, node) => total + (node.literal ? 0 : 1), 0);
  const literalFacts = objects.reduce((total, object) => total + (object < entities ? 0 : 1), 0);
  const stats = { facts: objects.length, entities, relations: relations.length, literalFacts, topics };
  return timeline?.changesOn ? { ...stats, changesOn: timeline.changesOn } : stats;
}

const PART_BYTES = 2 ** 20;

export function* splitBytes(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += PART_BYTES) yield bytes.subarray(start, start + PART_BYTES);
}

/** Evidence is kept in parts, as embeddings are, under this name. */
export const evidenceSection = (name: string): string => `evidence of ${name}`;

export const evidenceParts = ({ evidence }: GraphContent): Uint8Array[] =>
  evidence ? [...splitBytes(packEvidence(evidence))] : [];

/** Joined in a buffer of their own, so that any typed array can view it. */
export const joinBytes = (parts: Uint8Array[]): ArrayBuffer => new Uint8Array(Buffer.concat(parts)).buffer;
