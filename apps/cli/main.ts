#!/usr/bin/env node
import { CommanderError } from "commander";
import { Fault } from "../../libs/errors.ts";
import { EXIT, exitCodeOf } from "./exit.ts";
import { tell } from "./output/terminal.ts";
import { buildProgram } from "./program/index.ts";

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? EXIT.done : EXIT.couldNotMeasure),
);

let code: number = EXIT.done;
try {
  await buildProgram((exit) => {
    code = exit;
  }).parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    code = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  } else {
    tell(`error: ${error instanceof Fault ? error.message : ((error as Error)?.stack ?? error)}`);
    code = exitCodeOf(error);
  }
}
// A target module may hold sockets or timers open, so the process ends itself once its output is out.
process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
