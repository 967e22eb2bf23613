import type { Command } from "commander";
import { type Add, FAIRNESS } from "./command.ts";

export function addGraphCommands(program: Command, add: Add): void {
  const graph = program.command("graph").description("store and inspect graphs");
  const graphs = (): Promise<typeof import("../commands/graph.ts")> => import("../commands/graph.ts");
  add(
    graph,
    "import [PATH]",
    "store a file, a folder, a topic of Wikidata, a SPARQL endpoint's graph or a Neo4j database",
    {
      Files: ["encoding", "skip-bad", "layout", "sheet", "mapping", "decimal", "date-order"],
      Wikidata: ["wikidata", "neighbours", "max-entities", "contact"],
      "Other sources": ["source", "source-url", "entity-types", "relations"],
      Options: ["name", "authority", "json"],
    },
    async () => (await import("../commands/graph-import.ts")).graphImport,
  );
  add(graph, "list", "list the stored graphs", { Options: ["json"] }, async () => (await graphs()).graphList);
  add(
    graph,
    "stats <G>",
    "count a graph's facts, and those that give a fair question",
    { Options: ["json", "encoding", ...FAIRNESS] },
    async () => (await graphs()).graphStats,
  );
  add(
    graph,
    "export <G>",
    "print a graph as JSON Lines, which import again as the same version",
    { Options: ["encoding"] },
    async () => (await graphs()).graphExport,
  );
  add(
    graph,
    "delete <NAME>",
    "delete every version of a graph, or one as NAME@VERSION, unless a hunt or a suite pins it",
    { Options: ["json"] },
    async () => (await graphs()).graphDelete,
  );
}
