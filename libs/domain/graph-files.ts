/** The tables of a graph folder, in the order they are read. */
export const GRAPH_TABLES = ["triples", "literals", "entities", "relations", "types", "topics"] as const;

export type GraphTable = (typeof GRAPH_TABLES)[number];

/** Which table a file of a graph folder is, if any. */
export function graphTableOf(file: string): GraphTable | undefined {
  const stem = /^(\w+)\.(?:tsv|csv|txt)(?:\.gz)?$/.exec(file.toLowerCase())?.[1];
  return GRAPH_TABLES.find((table) => table === stem);
}
