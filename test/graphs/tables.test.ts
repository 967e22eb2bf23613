import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { entityLabel, relationLabel } from "../../services/kg/graph/labels.ts";
import { caseNote } from "../../services/kg/import/report.ts";
import { read } from "./support.ts";

const ROWS = [
  ["subject", "relation", "object"],
  ["Zoë_d’Arc", "birthDate", "1815-12-13"],
  ["Zoë_d’Arc", "birthPlace", "Paris, Texas"],
  ["Zoë_d’Arc", "height", "1.65 m"],
  ["Bo", "birthDate", "1901-03-04"],
  ["Bo", "height", "1.8 m"],
  ["Bo", "savings", "1234.5"],
];
const joined = (rows, separator = ",") =>
  rows
    .map((cells) => `${cells.map((cell) => (cell.includes(separator) ? `"${cell}"` : cell)).join(separator)}\n`)
    .join("");
const respelled = (spellings) => ROWS.map((cells) => cells.map((cell) => spellings[cell] ?? cell));
const CSV = joined(ROWS);

describe("triples", () => {
  test("names become labels, and dates and quantities become literals", async () => {
    expect((await read({ "a.csv": CSV })).facts).toEqual([
      "Bo | birth date | 4 March 1901 [date]",
      "Bo | height | 1.8 m [quantity]",
      "Bo | savings | 1234.5 [quantity]",
      "Zoë d’Arc | birth date | 13 December 1815 [date]",
      "Zoë d’Arc | birth place | Paris, Texas",
      "Zoë d’Arc | height | 1.65 m [quantity]",
    ]);
  });

  test.each([
    ["a BOM", `\ufeff${CSV}`],
    ["UTF-16", Buffer.from(`\ufeff${joined(ROWS, "\t")}`, "utf16le")],
    ["UTF-16, big-endian", Buffer.from(`\ufeff${CSV}`, "utf16le").swap16()],
    ["decomposed accents", CSV.normalize("NFD")],
    ["gzip", gzipSync(CSV)],
    ["CRLF", CSV.replaceAll("\n", "\r\n")],
    ["Excel's sep line", `sep=|\n${joined(ROWS, "|")}`],
    ["title rows", `People, as of 2024\n\n${CSV}`],
    ["empty rows", CSV.replaceAll("\n", "\n,,\n\n")],
    ["a repeated header", CSV + CSV],
    [
      "other headings, in another order",
      joined(
        respelled({ subject: " Head ", relation: "PREDICATE", object: "Tail" }).map((cells) => cells.toReversed()),
      ),
    ],
    ["a relation in other capitals", CSV.replace("Bo,height", "Bo,HEIGHT")],
    ["full-width digits", CSV.replace("1234.5", "１２３４．５")],
    ["a line break in a cell of a TSV file", joined(respelled({ "Paris, Texas": '"Paris,\nTexas"' }), "\t")],
    ["the noise of binary fractions", CSV.replace("1.65 m", "1.6499999999999999 m")],
    ["no header", joined(ROWS.slice(1))],
    [
      "semicolons and decimal commas",
      joined(respelled({ "1.65 m": "1,65 m", "1.8 m": "1,80 m", 1234.5: "1.234,5" }), ";"),
    ],
    ["day-first dates", joined(respelled({ "1815-12-13": "13/12/1815", "1901-03-04": "04/03/1901" }))],
    ["month-first dates", joined(respelled({ "1815-12-13": "12/13/1815", "1901-03-04": "3/4/1901" }))],
    ["dates in words", joined(respelled({ "1815-12-13": "December 13th, 1815", "1901-03-04": "04-Mar-1901" }))],
    ["dotted dates and times", joined(respelled({ "1815-12-13": "13.12.1815", "1901-03-04": "1901-03-04 00:00:00" }))],
  ])("%s gives the same version", async (_, data) => {
    expect((await read({ "b.csv": data })).version).toBe((await read({ "a.csv": CSV })).version);
  });

  test("JSON Lines, an array and an indented array give the same version", async () => {
    const records = ROWS.slice(1).map(([Subject, predicate, object]) => ({ Subject, predicate, object }));
    const texts = [
      records.map((each) => JSON.stringify(each)),
      [JSON.stringify(records)],
      [JSON.stringify(records, null, 2)],
    ];
    for (const lines of texts)
      expect((await read({ "b.jsonl": lines.join("\n") })).version).toBe((await read({ "a.csv": CSV })).version);
  });

  test.each([
    [
      "a,born,01/02/2024",
      /line 2: "01\/02\/2024" could be 2024-02-01 or 2024-01-02.*--date-order/,
      { dateOrder: "mdy" },
      "2 January 2024 [date]",
    ],
    ['a,weight,"1,234"', /line 2: "1,234" could be 1234 or 1.234.*--decimal/, { decimal: "comma" }, "1.234 [quantity]"],
  ])("%s is ambiguous until a flag settles it", async (row, message, options, object) => {
    const files = { "a.csv": `subject,relation,object\n${row}\n` };
    await expect(read(files)).rejects.toThrow(message);
    expect((await read(files, options)).facts[0].split(" | ")[2]).toBe(object);
  });

  test.each([
    ["", "a.csv is empty"],
    ["subject,relation,object\na,b\n", "line 2: the object is missing"],
    ["subject,relation,object\na,b,c\na,b,c,d\n", "line 3: 4 cells"],
    ['subject,relation,object\na,b,"c\nd,e,f\n', "line 2: a quoted cell never ends"],
    ["subject,relation,object\na,born,01/02/24\n", 'line 2: "01/02/24" does not say its century'],
    ["fruit,colour,taste\napple,red,sweet\n", "--layout"],
    ["just some words\nand more\n", "one column only"],
  ])("%j is refused", (text, cause) => expect(read({ "a.csv": text })).rejects.toThrow(cause));

  test("a day number is the same date as one that is spelled out", async () => {
    const born = async (date) => (await read({ "a.csv": `${CSV}Cy,birthDate,${date}\n` })).version;
    expect(await born("43538")).toBe(await born("2019-03-14"));
  });

  test("numbers that are names or ids stay entities", async () => {
    const rows =
      "subject,relation,object\n17,hypernym,18\n18,hypernym,17\nTay,album,1989\nTay,album,Red\nTay,album,12 Monkeys\nTay,zip,00123\n";
    expect((await read({ "a.csv": rows })).facts.filter((fact) => fact.includes("["))).toEqual([
      "Tay | zip | 00123 [text]",
    ]);
  });

  test.each([
    ["averageSpeed", "average speed"],
    ["location_of", "location of"],
    ["ACTED_IN", "acted in"],
    ["hasISBNCode", "has ISBN code"],
    ["dbo:birthPlace", "birth place"],
    ["/film/film/genre", "genre"],
    ["http://e.org/o#partOf", "part of"],
    ["isa", "is a"],
    ["P31", ""],
  ])("the relation %s reads %j", (id, label) => expect(relationLabel(id)).toBe(label));

  test("an id that says nothing is no label", () => {
    const ids = ["Q42", "http://e.org/GO_0008150", "urn:uuid:002b6f36-b205-41ef", "http://e.org/Caf%C3%A9_Noir"];
    expect(ids.map(entityLabel)).toEqual(["", "", "", "Café Noir"]);
  });
});

describe("a folder", () => {
  const FOLDER = {
    "triples.tsv":
      "subject\trelation\tobject\tstart\tend\trank\nQ1\tP1\t7\t1990\t1995-06\t\nQ1\tP1\tQ3\t\t\tpreferred\n",
    "literals.tsv":
      "subject\trelation\tkind\tvalue\tprecision\tunit\tunit_label\nQ1\tP2\ttime\t1815-01-01T00:00:00Z\t9\t\t\nQ1\tP3\tquantity\t+1.60\t\tQ11573\tmetre\nQ1\tP3\tquantity\t5\t\tQ9\t\n",
    "entities.tsv": 'id\tlabel\taliases\ttypes\nQ1\t"Heroes" Ada\tA|B\tQ5\n7\tSeven Oaks\t\t\nQ3\tQ3\t\t\n',
    "relations.tsv": "id\tlabel\tcomplete\tidentifying\nP1\thome\tyes\tno\nP2\tborn\t\t\nP3\theight\t\t\n",
    "types.tsv": "id\tlabel\nQ5\thuman\n",
    "topics.tsv": "name\tdomain\tcriteria\npeople\tsociety\ttype: human\n",
  };

  test("every table has its say", async () => {
    const { facts, content } = await read(FOLDER);
    expect(facts.map((fact) => fact.replace('"Heroes" Ada | ', ""))).toEqual([
      "born | 1815 [date]",
      "height |  [quantity]",
      "height | 1.60 metre [quantity]",
      "home |  [preferred]",
      "home | Seven Oaks [outranked] [1990~1995-06~]",
    ]);
    expect(content.relations[0]).toMatchObject({ complete: true, identifying: false });
    expect([content.types, content.topics]).toEqual([
      [{ id: "Q5", label: "human" }],
      [{ name: "people", domain: "society", criteria: "type: human" }],
    ]);
  });

  test.each([
    ["literals.tsv", "1815-01-01", "1815-02-31", "literals.tsv, line 2"],
    ["relations.tsv", "yes", "perhaps", "relations.tsv, line 2"],
    ["topics.tsv", "type: human", "humans", "topics.tsv, line 2"],
    ["triples.tsv", "preferred", "best", "triples.tsv, line 3: the rank"],
  ])("a fault in %s is named", (file, from, to, cause) =>
    expect(read({ ...FOLDER, [file]: FOLDER[file].replace(from, to) })).rejects.toThrow(cause),
  );
});

const MESSY = `Catalogue, spring;;;;;;;
;;;;;;;
Article No.;Name;Aliases;Weight [kg];Launch date;Colours;Replaced by;Notes
00123;X200;;1,250;13.02.2019;"red; blue";X200 Pro;ask Bo
;;;;;;;
00124; X200 Pro ;"X200P; Pro";1,5;1.3.2021;n/a;;
123;Y1;;heavy;;red;;
Total;;;2,75;;;;
`;
const MESSY_FACTS = [
  "X200 Pro | launch date | 1 March 2021 [date]",
  "X200 Pro | weight | 1.5 kg [quantity]",
  "X200 | colour | blue",
  "X200 | colour | red",
  "X200 | launch date | 13 February 2019 [date]",
  "X200 | replaced by | X200 Pro",
  "X200 | weight | 1.25 kg [quantity]",
  "Y1 | colour | red",
];

describe("a wide table", () => {
  test("a messy catalogue: 00123 stays text, X200 is not X200 Pro, and a blank is unknown", async () => {
    const { facts, content, job } = await read({ "c.csv": MESSY });
    expect(facts).toEqual(MESSY_FACTS);
    expect(content.nodes.slice(0, 3)).toMatchObject([
      { id: "00123", label: "X200" },
      { id: "00124", aliases: ["Pro", "X200P"] },
      { id: "123", label: "Y1" },
    ]);
    expect(job.builder.skipped).toEqual({
      "blank cell": 4,
      "cell that is not a quantity": 1,
      "row of totals": 1,
    });
    expect(job.notes.join(" ")).toContain('"heavy"');
    expect([...job.screen.leftOut.keys()]).toEqual(["Notes"]);
  });

  test("the guessed mapping gives the same version, and an edit changes it", async () => {
    const { version, job } = await read({ "c.csv": MESSY });
    const using = (text) => read({ "c.csv": MESSY }, { mapping: { name: "m.yaml", text } });
    expect((await using(job.guessedMapping)).version).toBe(version);
    const { facts } = await using(
      "name: Article No.\nkey: Name\nleave-out: [Colours]\nsend: [Notes]\ncolumns:\n  Weight [kg]: {relation: mass, unit: t}\n",
    );
    expect(facts).toEqual(expect.arrayContaining(["00123 | mass | 1.25 t [quantity]", "00123 | notes | ask Bo"]));
    expect(facts.join()).not.toContain("colour");
    await expect(using("key: SKU\n")).rejects.toThrow('m.yaml names the column "SKU"');
    await expect(using("key: Name\nalias: x\n")).rejects.toThrow("m.yaml, line 2: alias is not a key");
    await expect(using("columns:\n  Colours: {kind: colour}\n")).rejects.toThrow(
      "m.yaml, line 2: columns.Colours.kind must be one of",
    );
  });

  test("a row of units, a typo's capitals and a name like a Wikidata id are all understood", async () => {
    const { facts } = await read({
      "c.csv": "Model,Weight,Made in,Seats\n,kg,,\nQ7,2200,Slovakia,7\nP30,0.2,SLOVAKIA,\n",
    });
    expect(facts).toEqual([
      "P30 | made in | Slovakia",
      "P30 | weight | 0.2 kg [quantity]",
      "Q7 | made in | Slovakia",
      "Q7 | seats | 7 [quantity]",
      "Q7 | weight | 2200 kg [quantity]",
    ]);
  });

  test("a leading id is the key, other cells link to it, and a rounded code is left out", async () => {
    const { facts } = await read(
      {
        "c.csv": "Staff ID,Name,Manager ID,Badge code\n1,Ann,,4.00638E+12\n2,Bo,1,4006381333931\n",
      },
      { mapping: { name: "m.yaml", text: "send: [Badge code]" } },
    );
    expect(facts).toEqual(["Bo | badge code | 4006381333931 [text]", "Bo | manager ID | Ann"]);
  });

  test("day numbers are dates only under a heading that can mean nothing else", async () => {
    const { facts, job } = await read({
      "c.csv": "Name,Launched,Review date,Units built,Sales to date\nX200,43538,43538.75,43538,43538\n",
    });
    expect(facts).toEqual([
      "X200 | launched | 14 March 2019 [date]",
      "X200 | review date | 14 March 2019 [date]",
      "X200 | sales to date | 43538 [quantity]",
      "X200 | units built | 43538 [quantity]",
    ]);
    expect(job.notes).toEqual(['Read day numbers in c.csv as dates: "43538" is 2019-03-14.']);
  });

  test("a header that could be a row of names is shown", async () => {
    const { job } = await read({ "c.csv": "France,Paris,Euro,Europe\nJapan,Tokyo,Yen,Asia\n" });
    expect(job.notes[0]).toContain('Took c.csv, line 1 ("France", "Paris", "Euro", "Europe") for the header');
  });

  test("a link may differ by case from its row, and keys that do so stay apart", async () => {
    const { facts, content } = await read({
      "c.csv": "SKU,Name,Successor,Size\nab1,Kettle,CD2,\nAB1,Fan,ab1,\ncd2,Lamp,FAN,\n",
    });
    expect(facts).toEqual(["Fan | successor | Kettle", "Kettle | successor | Lamp", "Lamp | successor | Fan"]);
    expect(caseNote(content)).toContain('"AB1" and "ab1" differ only by letter case.');
  });

  test("JSON records are a wide table too", async () => {
    const { facts } = await read({
      "c.jsonl":
        '{"name":"X200","weightKg":1.2,"colours":["red","blue"]}\n{"name":"Y1","agent":"007","weightKg":null}\n',
    });
    expect(facts).toEqual([
      "X200 | colour | blue",
      "X200 | colour | red",
      "X200 | weight | 1.2 kg [quantity]",
      "Y1 | agent | 007 [text]",
    ]);
  });

  test.each([
    ["X200,1.2,red,2019-01-01\nY1,2,blue,2020-01-01\n", "has no header"],
    ["Kettle,1.2 kg,red,steel\nFan,2 kg,blue,plastic\n", 'line 1: "1.2 kg" looks like a value'],
    ["K-200,Kettle,red,steel\nF-10,Fan,blue,plastic\n", 'line 1: "K-200" looks like a value'],
    ["Kettle,1.2,red\nFan,2,blue\n", 'line 1: "1.2" looks like a value'],
    ["name,born,size,colour\na,43538,2,red\nb,12000,2,red\nc,9000,2,red\n", 'line 4: "9000" could be a year'],
    ["France,Paris,euro,Europe\nItaly,Rome,euro,Europe\n", '"euro" looks like a value'],
    ["name,size,Size,colour\na,1,2,red\n", 'two columns are headed "Size"'],
    [
      `sku,name,size,colour\n${[...Array(20).keys()].map((i) => `k${i},n${i},1,red\n`).join("")}k1,other,2,red\n`,
      'line 22: the key "k1"',
    ],
  ])("%j is refused", (text, cause) => expect(read({ "c.csv": text })).rejects.toThrow(cause));
});

describe("a workbook", () => {
  const text = (value) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const number = (value, style = 0) => `<c s="${style}"><v>${value}</v></c>`;
  const sheet = (rows) =>
    `<worksheet><sheetData>${rows.map((cells) => `<row>${cells.join("")}</row>`).join("")}</sheetData></worksheet>`;
  const workbook = (products, settings = "") =>
    zipSync(
      Object.fromEntries(
        Object.entries({
          "xl/workbook.xml": `<workbook>${settings}<sheets><sheet name="Read me" r:id="a"/><sheet name="Products" r:id="b"/></sheets></workbook>`,
          "xl/_rels/workbook.xml.rels":
            '<Relationships><Relationship Id="a" Target="s/1.xml"/><Relationship Id="b" Target="/xl/s/2.xml"/></Relationships>',
          "xl/sharedStrings.xml": "<sst><si><r><t>X200</t></r><r><t> Pro</t></r><rPh><t>x</t></rPh></si></sst>",
          "xl/styles.xml":
            '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></styleSheet>',
          "xl/s/1.xml": sheet([[text("Made up")]]),
          "xl/s/2.xml": products,
        }).map(([path, xml]) => [path, strToU8(xml)]),
      ),
    );
  const PRODUCTS = workbook(
    sheet([
      ["SKU", "Name", "Launched", "Discount", "Price"].map(text),
      [
        number(123, 1),
        text("X200"),
        number(43_509, 2),
        number(0.07, 3),
        "<c><f>A1+1</f><v>0.30000000000000004</v></c>",
      ],
      [text("00124"), '<c t="s"><v>0</v></c>', '<c r="D3" t="e"><v>#N/A</v></c>', number(5)],
    ]),
  );

  test("cells are read as they are shown", async () => {
    const { facts, content, job } = await read({ "c.xlsx": PRODUCTS });
    expect(facts).toEqual([
      "X200 Pro | price | 5 [quantity]",
      "X200 | discount | 7 % [quantity]",
      "X200 | launched | 13 February 2019 [date]",
      "X200 | price | 0.3 [quantity]",
    ]);
    expect(content.nodes[0].id).toBe("00123");
    expect(job.guessedMapping).toContain("sheet: Products");
  });

  test("a date that lost its format counts from the workbook's own first day", async () => {
    const rows = sheet([["Name", "Launched", "Size"].map(text), [text("X200"), number(42_076), text("big")]]);
    const { facts } = await read({ "c.xlsx": workbook(rows, '<workbookPr date1904="1"/>') });
    expect(facts).toContain("X200 | launched | 14 March 2019 [date]");
  });

  test("triples in a sheet give the same version as in a CSV file", async () => {
    expect((await read({ "t.xlsx": workbook(sheet(ROWS.map((cells) => cells.map(text)))) })).version).toBe(
      (await read({ "a.csv": CSV })).version,
    );
  });

  test("a missing sheet, a damaged file and a zip bomb are refused", async () => {
    await expect(read({ "c.xlsx": PRODUCTS }, { sheet: "Stock" })).rejects.toThrow('It has "Read me", "Products"');
    await expect(read({ "c.xlsx": PRODUCTS.subarray(0, 400) })).rejects.toThrow("not a sound xlsx workbook");
    await expect(read({ "c.xlsx": workbook(" ".repeat(2 ** 24)) })).rejects.toThrow("times its size");
    await expect(read({ "c.xlsx": workbook("<a>".repeat(1000)) })).rejects.toThrow("nested more than 100");
  });
});
