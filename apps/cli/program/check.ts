import type { Command } from "commander";
import type { CommandsIn } from "./command.ts";

export function addCheckCommand(program: Command, commandsIn: CommandsIn): void {
  const add = commandsIn(program, () => import("../commands/check.ts"));
  add("check <FILE>", "check", "check logged replies against a graph: JSON Lines or CSV; - is standard input", {
    Graph: ["graph", "encoding", "reader", "mapping"],
    Gates: ["max-wrong", "never-wrong"],
    Options: ["judge-model", "out"],
  });
}
