import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";

/** Holds `lines` to the file of this version. A file is written once and never updated, so new output needs a new version. */
export function expectGolden(name: string, constant: string, version: string, lines: string[]): void {
  const file = new URL(`${name}.${version}.txt`, import.meta.url);
  if (!existsSync(file)) {
    writeFileSync(file, `${lines.join("\n")}\n`);
    expect.fail(
      `Wrote test/golden/${name}.${version}.txt. Compare it with the last version's file, delete that one, and commit.`,
    );
  }
  expect(lines, `The output has changed. If that is meant, raise ${constant}.`).toEqual(
    readFileSync(file, "utf8").trimEnd().split("\n"),
  );
}
