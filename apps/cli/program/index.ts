import { Command } from "commander";
import { packageVersion } from "../../../libs/paths.ts";
import { addCheckCommand } from "./check.ts";
import { adder } from "./command.ts";
import { addGraphCommands } from "./graphs.ts";
import { addHuntCommands } from "./hunts.ts";
import { addInitCommand } from "./init.ts";
import { addRecordCommands } from "./records.ts";
import { addRegressionCommands } from "./regression.ts";
import { addServerCommands } from "./servers.ts";

export function buildProgram(onExit: (code: number) => void): Command {
  const program = new Command("halluhunter")
    .description("Finds the facts that a language model gets wrong.")
    .version(packageVersion())
    .exitOverride()
    .addHelpText("after", "\nExit codes: 0 done, 1 a gate failed, 2 bad usage or input, 3 could not measure.");

  const commandsIn = adder(onExit);
  addInitCommand(program.commandsGroup("Hunting:"), onExit);
  addHuntCommands(program, commandsIn);
  addCheckCommand(program, commandsIn);
  addGraphCommands(program, commandsIn);
  addRecordCommands(program.commandsGroup("Records:"), commandsIn);
  addRegressionCommands(program.commandsGroup("Continuous QA:"), commandsIn);
  addServerCommands(program.commandsGroup("Serving:"), commandsIn);
  return program.helpCommand(true);
}
