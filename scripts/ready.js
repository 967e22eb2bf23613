// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
// --no-tools leaves out the packages in tools/package.json.
import { execSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

const needsTools = !process.argv.includes("--no-tools");
const lacksTools = needsTools && !existsSync("node_modules/halluhunter-tools");
if (lacksTools || changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  run(
    `npm ci --include=dev ${needsTools ? "" : "--workspaces=false "}--prefer-offline --ignore-scripts --no-audit --no-fund`,
  );
}

const sources = ["apps", "libs", "services", "scripts"].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((file) => join(folder, file)),
);
const builtAt = changedAt("dist/.built");
if ([...sources, "package-lock.json"].some((file) => !file.endsWith(".test.ts") && changedAt(file) > builtAt)) {
  run("node scripts/build.js --no-types");
}
