import { join } from "node:path";
import { fileURLToPath } from "node:url";

// This file runs from libs/ under test and from dist/libs/ otherwise.
const root = fileURLToPath(new URL(import.meta.url.endsWith(".ts") ? ".." : "../..", import.meta.url));

export const packageFile = (path: string): string => join(root, path);

/** A file of the build. Worker threads always run compiled code. */
export const builtFile = (path: string): string => join(root, "dist", path);
