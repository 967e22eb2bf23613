#!/usr/bin/env node
import { CommanderError } from "commander";
import { yieldToEventLoop } from "../../libs/async.ts";
import { cannotWrite, isDiskTrouble } from "../../libs/disk.ts";
import { Fault } from "../../libs/errors.ts";
import { tell } from "../runtime/terminal.ts";
import { EXIT, exitCodeOf } from "./exit.ts";
import { buildProgram } from "./program/index.ts";

/** These commands stop when their output is closed. Others finish, since their exit code may report a gate. */
const ONLY_PRINTING = ["export", "questions", "judge"];

let code: number = EXIT.done;
let command = "";
let outputLost = false;

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // EPIPE is normal: a reader such as `head` may close the pipe early.
  if (error.code !== "EPIPE" && !outputLost) {
    outputLost = true;
    tell(`error: ${cannotWrite("standard output", error).message}`);
  }
  if (ONLY_PRINTING.includes(command)) process.exit(outputLost ? EXIT.couldNotMeasure : EXIT.done);
});
// Messages that cannot be shown must not end the work, nor change its exit code.
process.stderr.on("error", () => {});

function explain(error: unknown): string {
  if (error instanceof Fault) return error.message;
  const { path, stack } = (error ?? {}) as NodeJS.ErrnoException;
  return isDiskTrouble(error) ? cannotWrite(path ?? "a file", error).message : (stack ?? String(error));
}

try {
  await buildProgram((exit) => {
    code = exit;
  })
    .hook("preAction", (_, chosen) => {
      command = chosen.name();
    })
    .parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    code = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  } else {
    tell(`error: ${explain(error)}`);
    code = exitCodeOf(error);
  }
}
// A target module may hold sockets or timers open, so the process ends itself once its output is out.
for (const stream of [process.stdout, process.stderr]) {
  await yieldToEventLoop();
  if (stream.writableLength > 0) await new Promise((resolve) => stream.write("", resolve));
}
process.exit(outputLost && code === EXIT.done ? EXIT.couldNotMeasure : code);
