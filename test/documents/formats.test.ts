// Each format gives its content and nothing else, and refuses what it cannot read.
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { type Files, read } from "../graphs/support.ts";
import { factsIn } from "./support.ts";

const placed = async (files: Files) =>
  (await factsIn(files)).facts.map(({ value, evidence }) => `${evidence.place}: ${value}`).sort();

/** Each page is a list of [font size, x, y, text]. */
function pdf(...pages: [number, number, number, string][][]): string {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, i) => `${3 + 2 * i} 0 R`).join(" ")}]>>`,
    ...pages.flatMap((page, i) => {
      const text = page.map(([size, x, y, words]) => `BT /F ${size} Tf ${x} ${y} Td (${words}) Tj ET`).join("\n");
      const font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]${font}/Contents ${4 + 2 * i} 0 R>>`,
        `<</Length ${text.length}>>\nstream\n${text}\nendstream`,
      ];
    }),
  ];
  return `%PDF-1.4\n${objects.map((body, i) => `${i + 1} 0 obj\n${body}\nendobj\n`).join("")}trailer\n<</Root 1 0 R>>\n%%EOF`;
}

const docx = (body: string): Uint8Array =>
  zipSync({
    "word/document.xml": strToU8(
      `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
    ),
  });

test("HTML: navigation, code and struck-out text are not facts", async () => {
  const html = `<!doctype html><header>Save 20% today.</header><nav>Delivery in 2 days.</nav><div class="cookie-banner">Kept 90 days.</div>
    <h1>Fees</h1><p>A bag costs <s>$9</s> $12.<pre>Wait 5 minutes.</pre><script>"It is $3."</script>
    <details><summary>Late bags</summary>Claim within 21&nbsp;days.</details><p>Pets cost $40.<footer>Open 24 hours.</footer>`;
  expect(await placed({ "p.html": html })).toEqual(["Fees > Late bags: 21 days", "Fees: $12", "Fees: $40"]);
});

test("MDX: a tab's label is a condition, and imports and code are not facts", async () => {
  const mdx = `import X from "./30 days";\n\n# Power\n\n~~~\nsleep 5 seconds\n~~~\n<Tab label="Europe">\n    It needs 230 V.\n</Tab>\n<Image width={800} alt="9 kg" />`;
  expect(await placed({ "p.mdx": mdx })).toEqual(["Power > Europe: 230 V"]);
});

test("plain text with commas is a page, and a .txt of rows is a table", async () => {
  const text =
    "Warranty\r\nBatteries, cables, and plugs are covered\r\nfor 6 months.\r\nTo claim, open the app, then choose Help.\r\n";
  expect(await placed({ "p.txt": text })).toEqual(["Warranty: 6 months"]);
  const rows =
    "name,price,size\nBig red kettle,12,It holds a lot of water.\nSmall blue kettle,9,It holds a cup of water.\n";
  for (const table of [rows, rows.replaceAll(",", "\t")])
    expect((await read({ "t.txt": table })).version).toBe((await read({ "t.csv": rows })).version);
});

test("PDF: wrapped lines, headings and tables are read, with their page", async () => {
  const file = pdf(
    [
      [18, 50, 750, "Returns"],
      [11, 50, 720, "You can return any product within"],
      [11, 50, 707, "30 days of delivery."],
    ],
    [
      [11, 50, 750, "Zone"],
      [11, 200, 750, "Return fee"],
      [11, 50, 730, "North"],
      [11, 200, 730, "$4"],
      [11, 50, 710, "South"],
      [11, 200, 710, "$6"],
    ],
  );
  expect(await placed({ "p.pdf": file })).toEqual([
    "page 1, Returns: 30 days",
    "page 2, Returns: $4",
    "page 2, Returns: $6",
  ]);
});

test("DOCX is read, beside a table", async () => {
  const paragraph = (text: string, style = "") =>
    `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const files = {
    "p.docx": docx(paragraph("Hotels", "Heading1") + paragraph("We pay $180 per night.")),
    "t.csv": "name,colour\nLumo,red\nBrisa,blue\n",
  };
  const { facts } = await factsIn(files);
  expect(facts.map(({ value }) => value).sort()).toEqual(["$180", "blue", "red"]);
  expect(facts.find(({ value }) => value === "$180")!.evidence).toEqual({
    file: "p.docx",
    place: "Hotels",
    quote: "We pay $180 per night.",
  });
});

test.each([
  ["scan.pdf", () => pdf([[9, 300, 20, "1"]]), "scan.pdf is a scanned PDF"],
  ["cut.pdf", () => "%PDF-1.4\n", "cut.pdf cannot be read as PDF"],
  ["bad.docx", () => "text", "bad.docx cannot be read as DOCX"],
  ["bomb.docx", () => docx(" ".repeat(2 ** 24)), "bomb.docx unpacks to over 16 MiB"],
  ["deep.html", () => "<div>".repeat(1e5), "deep.html is nested more than 200 levels deep"],
  ["deep.md", () => `${">".repeat(1e4)} It is $5.`, "deep.md is nested more than 200 levels deep"],
  ["long.md", () => "word ".repeat(1e6), "long.md is longer than 4194304 characters"],
])("%s is refused by name, also among other pages", async (file, make, message) => {
  await expect(read({ "ok.md": "It costs $5.", [file]: make() })).rejects.toThrow(message);
});
