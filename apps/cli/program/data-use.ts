import { type DataUse, useForGraph } from "../../runtime/data-dir.ts";
import { SUITE_SOURCES } from "../../runtime/settings/options/gates.ts";
import { namesOf } from "../../runtime/settings/options/index.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";

/** How a command, such as "graph stats", uses the data directory. Commands that may create it are listed here. */
export function dataUseOf(command: string, settings: Resolved, [argument]: string[]): DataUse {
  if (settings.cluster?.postgres && /^(key|migrate)\b/.test(command)) return "spares";
  if (settings.cluster?.neo4j && /^graph (backup|restore)$/.test(command)) return "spares";
  switch (command) {
    case "serve":
    case "graph import":
    case "graph restore":
    case "key create":
      return "makes";
    case "hunt":
      return settings.suite ? "reads" : useForGraph(settings.graph);
    case "suite create":
      return namesOf(SUITE_SOURCES).some((name) => settings[name]) ? "reads" : useForGraph(settings.graph);
    case "check":
    case "questions":
    case "schedule set":
      return useForGraph(settings.graph);
    case "graph stats":
    case "graph export":
    case "graph diff":
      return useForGraph(argument);
    case "view":
    case "migrate":
      return "opens";
    case "judge":
    case "target list":
    case "target check":
      return "spares";
    default:
      return "reads";
  }
}
