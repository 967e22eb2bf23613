import { describe, expect, test } from "vitest";
import { checkEncoding, readAll } from "../../libs/text/source.ts";
import { read, sourceOf } from "./support.ts";

const table = (hex: string, rows = ""): Buffer =>
  Buffer.concat([
    Buffer.from(`subject,relation,object\n${rows}Lamp,made in,`),
    Buffer.from(hex, "hex"),
    Buffer.from("\n"),
  ]);

describe.each([
  ["windows-1250", "a3f3649f", "Łódź"],
  ["windows-1251", "ceecf1ea", "Омск"],
  ["windows-1252", "4c92c86c6580", "L’Èle€"],
  ["gbk", "b1b1bea9", "北京"],
  ["shift_jis", "938c8b9e", "東京"],
])("%s", (encoding, hex, name) => {
  test("is refused with the line and both mends", () =>
    expect(read({ "a.csv": table(hex) })).rejects.toThrow(/a\.csv, line 2: .*Save the file as UTF-8.*--encoding/));

  test("is read once it is named", async () => {
    expect((await read({ "a.csv": table(hex) }, { encoding })).facts).toEqual([`Lamp | made in | ${name}`]);
  });

  test("gives way to a byte order mark", async () => {
    const { facts } = await read({ "a.csv": `\ufeffsubject,relation,object\nLamp,made in,${name}\n` }, { encoding });
    expect(facts).toEqual([`Lamp | made in | ${name}`]);
  });
});

test.each(["\n", "\r\n", "\r"])("a stray byte far into a UTF-8 file is found, with %j", (end) =>
  expect(read({ "a.csv": table("e9", `Fan,made in,Zürich 北京${end}`.repeat(9000)) })).rejects.toThrow("line 9002:"),
);

test("UTF-16 without a mark is not guessed", async () => {
  const file = { "a.csv": Buffer.from("subject,relation,object\nLamp,made in,Oslo\n", "utf16le") };
  await expect(read(file)).rejects.toThrow(/line 1: .*UTF-16.*--encoding/);
  expect((await read(file, { encoding: "utf-16le" })).facts).toEqual(["Lamp | made in | Oslo"]);
});

test("a config or a mapping must be UTF-8 too, and has no --encoding", () =>
  expect(readAll(sourceOf("c.yaml", Buffer.from("a: b\nc: \xe9t\n", "latin1")), 100)).rejects.toThrow(
    /^c\.yaml, line 2: this is not valid UTF-8\. Save the file as UTF-8\.$/,
  ));

test("an unknown encoding is refused", () => expect(() => checkEncoding("ansi")).toThrow("not a known encoding"));
