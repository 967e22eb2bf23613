import type { Command } from "commander";
import { BUDGET_OPTIONS, CALL_OPTIONS } from "../../runtime/settings/options/target.ts";
import { type CommandsIn, FAIRNESS, LISTING } from "./command.ts";

export function addGraphCommands(program: Command, commandsIn: CommandsIn): void {
  const graph = program.command("graph").description("store and inspect graphs");
  const addGraphImport = commandsIn(graph, () => import("../commands/graph-import.ts"));
  addGraphImport(
    "import [PATH]",
    "graphImport",
    "store a file, a folder, a topic of Wikidata, a SPARQL endpoint's graph or a Neo4j database",
    {
      Files: ["encoding", "skip-bad", "layout", "sheet", "mapping", "decimal", "date-order"],
      Reader: ["reader", ...BUDGET_OPTIONS, "dry-run", ...CALL_OPTIONS],
      Wikidata: ["wikidata", "neighbours", "max-entities", "contact"],
      "Other sources": ["source", "source-url", "entity-types", "relations"],
      Options: ["name", "authority", "json"],
    },
  );
  const addGraph = commandsIn(graph, () => import("../commands/graph.ts"));
  addGraph("list", "graphList", "list the stored graphs", LISTING);
  addGraph("stats <G>", "graphStats", "count a graph's facts, and those that give a fair question", {
    Options: ["json", "encoding", ...FAIRNESS],
    Reader: ["reader", ...BUDGET_OPTIONS],
  });
  addGraph("export <G>", "graphExport", "print a graph as JSON Lines, which import again as the same version", {
    Options: ["encoding", "reader"],
  });
  commandsIn(graph, () => import("../commands/project.ts"))(
    "share <NAME>",
    "graphShare",
    "let another project read a graph",
    { Options: ["with", "stop"] },
  );
  const addGraphDiff = commandsIn(graph, () => import("../commands/graph-diff.ts"));
  addGraphDiff(
    "diff <A> [B]",
    "graphDiff",
    "show the facts added, changed and gone from A to B, or in A since its previous version",
    { Options: ["json", "encoding", "reader"] },
  );
  addGraph(
    "delete <NAME>",
    "graphDelete",
    "delete every version of a graph, or one as NAME@VERSION, unless a hunt or a suite pins it",
    LISTING,
  );
  const addBackup = commandsIn(graph, () => import("../commands/graph-backup.ts"));
  addBackup("backup <FOLDER>", "graphBackup", "copy every project's graphs from the store, which may be in use");
  addBackup("restore <FOLDER>", "graphRestore", "put the graphs of a backup into the store");
}
