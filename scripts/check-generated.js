// Fails when libs/proto is not what proto/ generates.
import { execSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const scratch = mkdtempSync(join(tmpdir(), "halluhunter-proto-"));
execSync(`buf generate --output "${scratch}"`, { stdio: "inherit" });
const diff = spawnSync("git", ["diff", "--no-index", "--stat", "libs/proto", join(scratch, "libs/proto")]);
rmSync(scratch, { recursive: true });
if (diff.status !== 0) {
  console.error(`${diff.stdout}libs/proto is out of date. Run: npm run generate`);
  process.exitCode = 1;
}
