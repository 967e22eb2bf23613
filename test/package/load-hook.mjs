// For `node --import`. Prints each package that the product's own code imports.
import { writeSync } from "node:fs";
import { isBuiltin, register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, next) {
  const name = /^(@[\w-]+\/)?[\w-]+(?=\/|$)/.exec(specifier)?.[0];
  if (name && !isBuiltin(name) && !context.parentURL.includes("/node_modules/")) writeSync(2, `\nloads ${name}\n`);
  return next(specifier, context);
}
