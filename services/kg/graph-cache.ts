import { LRUCache } from "lru-cache";
import { today } from "../../libs/days.ts";
import { storedGraph } from "../../libs/domain/project.ts";
import { invalid, notFound, quote } from "../../libs/errors.ts";
import type { Authority } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { defaultAuthority } from "./graph/authority.ts";
import { type GraphContent, versionOf } from "./graph/content.ts";
import { type GraphEvidence, NO_EVIDENCE } from "./graph/evidence.ts";
import { Graph } from "./graph/graph.ts";
import { contentOn } from "./graph/statements.ts";
import type { ImportRecord } from "./import/options.ts";
import type { GraphEntry, GraphStore } from "./store/store.ts";
import { type Slice, sliceOf } from "./topics/slice.ts";

/** Rough memory use of a loaded graph. The figure per node includes its embedding. */
const BYTES_PER_FACT = 32;
const BYTES_PER_NODE = 1100;
const SLICES_PER_GRAPH = 64;
/** Another replica may replace a version's evidence, so it is read again after this long. */
const EVIDENCE_TTL_MS = 60_000;

interface OpenGraph {
  graph: Graph;
  slices: LRUCache<string, Slice>;
}

function opened(graph: Graph, store: GraphStore): OpenGraph {
  const fetchMethod = (topic: string): Promise<Slice> => sliceOf(graph, topic, store);
  return { graph, slices: new LRUCache({ max: SLICES_PER_GRAPH, ignoreFetchAbort: true, fetchMethod }) };
}

/** An LRU cache of graphs over the store, limited by memory. A graph larger than the limit evicts all others. */
export class GraphCache {
  readonly #store: GraphStore;
  readonly #open: LRUCache<string, OpenGraph>;
  readonly #pinned = new LRUCache<string, GraphEntry>({ max: 1000 });
  readonly #evidence = new LRUCache<string, GraphEvidence, GraphEntry>({
    max: 32,
    ttl: EVIDENCE_TTL_MS,
    ttlAutopurge: true,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => this.#store.loadEvidence(context.name, context.version),
  });

  constructor(store: GraphStore, memoryBytes: number) {
    this.#store = store;
    this.#open = new LRUCache({
      maxSize: memoryBytes,
      sizeCalculation: ({ graph }) =>
        Math.min(memoryBytes, graph.facts.length * BYTES_PER_FACT + graph.content.nodes.length * BYTES_PER_NODE),
      ignoreFetchAbort: true,
      fetchMethod: async (version) => opened(new Graph(version, await store.load(version)), store),
    });
  }

  async add(
    name: string,
    content: GraphContent,
    reading?: ImportRecord,
    authority?: Authority,
  ): Promise<{ entry: GraphEntry; created: boolean }> {
    const earlier = await this.#store.find(name);
    const chosen = authority || (earlier?.authorityChosen && earlier.authority);
    const version = versionOf(content);
    const created = await this.#store.save(name, version, content, reading);
    await this.#store.setAuthority(name, version, {
      authority: chosen || defaultAuthority(content),
      authorityChosen: Boolean(chosen),
    });
    const { evidence = NO_EVIDENCE, ...shared } = content;
    this.#evidence.set(`${name}@${version}`, evidence);
    if (!this.#open.has(version)) this.#open.set(version, opened(new Graph(version, shared), this.#store));
    return { entry: await this.find(`${name}@${version}`), created };
  }

  async remove(name: string, version: string): Promise<void> {
    await this.#store.remove(name, version);
    this.#pinned.delete(`${name}@${version}`);
    this.#open.delete(version);
  }

  /** `reference` is "name" or "name@version". The store is always asked, since another replica may have deleted it. */
  async find(reference: string): Promise<GraphEntry> {
    if (!reference) throw invalid("Name a graph.");
    const [name, version] = storedGraph(reference).split("@", 2) as [string, string?];
    const entry = await this.#store.find(name, version);
    if (!entry) throw notFound(`There is no stored graph ${quote(reference)}. Import it first.`);
    if (version) this.#pinned.set(storedGraph(reference), entry);
    else if (entry.changesOn && entry.changesOn <= today()) return this.#bringUpToDate(entry);
    return entry;
  }

  /** Other dated rows have come to hold, so they make the name's newest version. */
  async #bringUpToDate({ name, version }: GraphEntry): Promise<GraphEntry> {
    const pinned = `${name}@${version}`;
    const content = contentOn(today(), await this.graph(pinned), await this.evidence(pinned));
    if ((await this.#store.find(name))?.version !== version) return this.find(name);
    return (await this.add(name, content)).entry;
  }

  /** The name's versions that were first imported before this one, the latest first. */
  async versionsBefore({ name, importedAt }: GraphEntry): Promise<GraphEntry[]> {
    return (await this.#store.versions(name))
      .filter((entry) => entry.importedAt < importedAt)
      .sort((a, b) => b.importedAt - a.importedAt);
  }

  /** A graph that was stored with no authority is given its default, once. */
  async withAuthority(entry: GraphEntry): Promise<GraphEntry> {
    if (entry.authority) return entry;
    const { content } = await this.graph(`${entry.name}@${entry.version}`);
    const settled = { authority: defaultAuthority(content), authorityChosen: false };
    await this.#store.setAuthority(entry.name, entry.version, settled);
    return { ...entry, ...settled };
  }

  async graph(reference: string): Promise<Graph> {
    const { version } = this.#pinned.get(storedGraph(reference)) ?? (await this.find(reference));
    return (await this.#open.forceFetch(version)).graph;
  }

  async evidence(reference: string): Promise<GraphEvidence> {
    const context = this.#pinned.get(storedGraph(reference)) ?? (await this.find(reference));
    return this.#evidence.forceFetch(`${context.name}@${context.version}`, { context });
  }

  async slice(graph: Graph, topic: string): Promise<Slice> {
    return (await this.#open.forceFetch(graph.version)).slices.forceFetch(topic);
  }
}
