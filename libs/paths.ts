import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

// Resolved by the package's name, since the build puts this code at different depths.
const root = dirname(createRequire(import.meta.url).resolve("halluhunter/package.json"));

export const packageFile = (path: string): string => join(root, path);

export const packageVersion = (): string =>
  (JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as { version: string }).version;

/** A file of the build. Worker threads always run built code. */
export const builtFile = (path: string): string => join(root, "dist", path);
