import type { Command } from "commander";
import type { InitOptions } from "../commands/init.ts";

/** This command writes a config and reads none, so its flags are not among the config's keys. */
export function addInitCommand(program: Command, onExit: (code: number) => void): void {
  program
    .command("init [CURL...]")
    .description("write a config from a curl command, given here or on standard input, and check it")
    .option("--config <FILE>", "the file to write", "halluhunter.yaml")
    .option("--name <NAME>", "the target's name", "assistant")
    .option("--question <TEXT>", "the question in the command, if it is not found without help")
    .option("--force", "replace the file if it exists")
    // The words of an unquoted curl command.
    .allowUnknownOption()
    .action(async (args: string[], options: InitOptions) =>
      onExit(await (await import("../commands/init.ts")).init(args, options)),
    );
}
