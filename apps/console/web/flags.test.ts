import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CONTROLS, inConsoleWords, SERVER_SETTINGS } from "./flags.ts";

test("every flag that a service's messages name has a control, or is a setting of the server", () => {
  const files = ["services", "libs"].flatMap((root) =>
    readdirSync(root, { recursive: true }).map((file) => `${root}/${file}`),
  );
  const code = files
    .filter((file) => /(?<!\.test|_pb)\.ts$/.test(file))
    .map((file) => readFileSync(file, "utf8").replace(/\/\*[\s\S]*?\*\/|(^|\s)\/\/ .*/g, ""));
  const flags = new Set(
    code.flatMap((text) => text.match(/(?<=[ "'`]--)(?<=["'`].*)[a-z][a-z-]*[a-z]\b(?!\.\w| [!=]=)/g) ?? []),
  );
  expect(flags).toContain("encoding");
  expect([...flags].filter((flag) => !(flag in CONTROLS) && !SERVER_SETTINGS.includes(flag))).toEqual([]);
});

test.each([
  [
    '"06/02/2019" could be either. Pass --date-order dmy or --date-order mdy. To import the rest, pass --skip-bad.',
    '"06/02/2019" could be either. Set “Date order” to “Day first” or “Date order” to “Month first”. To import the rest, set “Bad rows” to “Skip and count them”.',
  ],
  ["Raise --timeout-seconds if it is slow.", "Raise the server's setting “timeout-seconds” if it is slow."],
  [
    'Pass --mapping with "shape: plain" for rows, or "shape: sideways" for columns.',
    "Set “Shape” to “plain” for rows, or “sideways” for columns.",
  ],
  ['The cell "run --sheet 2" is no number.', 'The cell "run --sheet 2" is no number.'],
])("%s", (message, shown) => expect(inConsoleWords(message)).toBe(shown));
