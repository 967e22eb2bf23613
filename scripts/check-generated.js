// Fails when a generated file is not what `npm run generate` would write.
import { execSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const GENERATED = ["libs/proto", "config.schema.json", "docs/configuration-reference.md"];

const scratch = mkdtempSync(join(tmpdir(), "halluhunter-generated-"));
try {
  execSync(`buf generate --output "${scratch}"`, { stdio: "inherit" });
  execSync(`tsx scripts/config-reference/build.ts "${scratch}"`, { stdio: "inherit" });
  for (const path of GENERATED) {
    const diff = spawnSync("git", ["diff", "--no-index", "--stat", path, join(scratch, path)]);
    if (diff.status === 0) continue;
    console.error(`${diff.stdout}${path} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true });
}
