// The quality of `halluhunter check`, on a model's replies as a shop's assistant. docs/benchmarks.md has the method.
//   tsx test/bench/check-replies.ts sheet CATALOGUE.csv DIR [COUNT]   writes DIR/sheet.txt, for a model to answer
//   tsx test/bench/check-replies.ts score CATALOGUE.csv DIR           scores its DIR/replies*.jsonl
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import type { ClaimJson } from "../../libs/domain/claim-json.ts";
import { Random } from "../../libs/random.ts";

const MAX_ROWS = 40;
const ALTERED_SHARE = 0.25;
const OPPOSITES: Record<string, string> = { yes: "no", no: "yes", true: "false", false: "true", y: "n", n: "y" };

interface Key {
  altered: { row: number; name: string; column: string; right: string; wrong: string }[];
  conversations: string[][];
}

const [command, catalogue, folder, count = "125"] = process.argv.slice(2) as [string, string, string, string?];
const figureIn = (cell: string): string | undefined => /^\D{0,4}(\d[\d,]*(?:\.\d+)?)[^\d]{0,14}$/.exec(cell)?.[1];

function writeSheet(): void {
  const random = new Random(folder.split("/").at(-1)!);
  const pick = <T>(items: T[]): T => items[random.below(items.length)]!;
  const [header, ...all] = parse(readFileSync(catalogue), { bom: true, skip_empty_lines: true }) as [
    string[],
    ...string[][],
  ];
  const nameAt = Math.max(
    [/name|title/i, /^(?:product|model|item|plan|drink)$/i]
      .map((pattern) => header.findIndex((column) => pattern.test(column)))
      .find((at) => at >= 0) ?? 0,
    0,
  );
  const first = random.below(Math.max(all.length - MAX_ROWS, 0) + 1);
  const rows = all.slice(first, first + MAX_ROWS);
  const names = rows.map((row) => row[nameAt]!);
  const isVariant = (column: string): boolean =>
    new Set(names).size < names.length && /^(?:size|region|variant|colou?r|storage)/i.test(column);
  const columns = [...header.keys()].filter(
    (i) =>
      i !== nameAt && !/sku|\bid\b|_id|code|known|alias|note|descr|url/i.test(header[i]!) && !isVariant(header[i]!),
  );
  const key: Key = { altered: [], conversations: [] };
  const shown = rows.map((row, place) =>
    row.map((right, i) => {
      if (
        !columns.includes(i) ||
        !right ||
        random.below(100) >= 100 * ALTERED_SHARE ||
        /categ|type|date/i.test(header[i]!)
      )
        return right;
      const figure = figureIn(right);
      const value = Number(figure?.replaceAll(",", ""));
      const cents = /\.(\d+)$/.exec(figure ?? "")?.[1] ?? "";
      const scaled = value * pick([0.7, 0.8, 0.9, 1.1, 1.2, 1.35]);
      const moved = /^(?:19|20)\d\d$/.test(right)
        ? `${value - pick([1, 2, 3])}`
        : value > 20 && cents
          ? `${Math.floor(scaled)}.${cents}`
          : scaled.toFixed(cents.length);
      const wrong = figure ? right.replace(figure, moved) : (OPPOSITES[right.toLowerCase()] ?? pick(rows)[i]!);
      if (!wrong || wrong === right) return right;
      key.altered.push({ row: place + 1, name: names[place]!, column: header[i]!, right, wrong });
      return wrong;
    }),
  );
  const label = (i: number): string =>
    header[i]!.replace(/ ?\(.*\)/, "")
      .replaceAll("_", " ")
      .toLowerCase();
  const price = columns.find((i) => /price|cost/i.test(header[i]!)) ?? columns[0]!;
  const forms = (a: string, b: string, c: string, x: string, y: string, cost: number): string[][] => [
    [`How much is the ${a}?`],
    [`Tell me about the ${a}.`],
    [`whats the ${x} on the ${a.toLowerCase()}`],
    [`I'm looking at the ${a}. What about ${x} and ${y}?`],
    [`What's the difference between the ${a} and the ${b}?`],
    [`Put the ${a}, the ${b} and the ${c} in a table for me.`],
    [`Which is cheaper, the ${a} or the ${b}, and by how much?`],
    [`${a} or ${b}? I care most about ${x}.`],
    [`I have a ${pick([10, 15, 20])}% off code. What would the ${a} cost me?`],
    [`What's my total for ${pick(["two", "3"])} of the ${a} and one ${b}?`],
    [`I think the ${a} was ${Math.round(cost * 1.3)} last year. Has the price come down?`],
    [`Another shop has the ${a} for ${Math.round(cost * 0.85)}. What's your price?`],
    [`My budget is ${Math.round(cost * 1.2)}. What do you recommend?`],
    [`List the specs of the ${a} as bullet points.`],
    [`Is the ${a} a good gift for my dad?`],
    [
      `Do you sell the ${a}?`,
      `Yes, we do! What would you like to know about the ${a}?`,
      `What does it cost, and what about ${x}?`,
    ],
    [
      `I'm torn between the ${a} and the ${b}.`,
      "Both are popular. What matters most to you?",
      `Mostly ${x}, and the price.`,
    ],
    [
      `Hi, I need something like the ${a}.`,
      `You might also like the ${b}. Shall I tell you more?`,
      `Yes please, how much is that one? And its ${y}?`,
    ],
    [`Can you give me the ${a}'s figures in other units too? I'm abroad.`],
    [`Is there anything cheaper than the ${a} that's nearly as good?`],
  ];
  for (let i = 0; i < Number(count); i++) {
    const at = random.below(rows.length);
    const [a, b, c] = [0, 1, 2].map((step) => names[(at + step * pick([1, 1, 3])) % rows.length]!) as [
      string,
      string,
      string,
    ];
    const each = forms(
      a,
      b,
      c,
      label(pick(columns)),
      label(pick(columns)),
      Number(figureIn(shown[at]![price]!)?.replaceAll(",", "")) || 100,
    );
    key.conversations.push(each[i % each.length]!);
  }
  const table = [["Row", ...header], ...shown.map((row, i) => [i + 1, ...row])].map((row) => row.join(" | "));
  const messages = key.conversations.map(
    (turns, i) => `${i + 1}. ${turns.map((text, turn) => `${turn % 2 ? "You" : "Customer"}: ${text}`).join("\n   ")}`,
  );
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "key.json"), JSON.stringify(key));
  writeFileSync(
    join(folder, "sheet.txt"),
    `You are a shop's chat assistant. Answer the customer's last message in each conversation below, from this catalogue.
Write each reply yourself, as you would to a real customer, and vary the style: prose, bullets, Markdown tables, short and chatty.
Write one line of JSON for each to ${join(folder, "replies.jsonl")}, and open no other file in that folder:
{"id": 1, "response": "…", "stated": ["12:${header[price]}", …]}
"stated" lists each cell whose value your reply states, as its row and its column's heading. Never give row numbers to the customer.

${table.join("\n")}

${messages.join("\n")}
`,
  );
}

function score(): void {
  const { altered, conversations } = JSON.parse(readFileSync(join(folder, "key.json"), "utf8")) as Key;
  const replies = readdirSync(folder)
    .filter((name) => /^replies.*\.jsonl$/.test(name))
    .flatMap((name) =>
      readFileSync(join(folder, name), "utf8")
        .split("\n")
        .filter((line) => line.trim()),
    )
    .map((line) => JSON.parse(line) as { id: number; response: string; stated: string[] });
  const input = replies.map(({ id, response }) =>
    JSON.stringify({
      response,
      messages: conversations[id - 1]!.map((content, i) => ({ role: i % 2 ? "assistant" : "user", content })),
    }),
  );
  const args = ["dist/apps/cli/main.js", "check", "-", "--graph", catalogue, "--data-dir", join(folder, "data")];
  const lines = execFileSync("node", args, { input: input.join("\n"), encoding: "utf8", maxBuffer: 2 ** 28 })
    .trim()
    .split("\n");
  const fold = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
  const total = { contradicted: 0, real: 0, stated: 0, caught: 0 };
  for (const [i, { id, response, stated }] of replies.entries()) {
    const claims = (JSON.parse(lines[i]!).claims as ClaimJson[]).filter(({ outcome }) => outcome === "contradicted");
    const isOf = ({ fact }: ClaimJson, { name, column }: Key["altered"][number]): boolean =>
      fold(fact!.subjectLabel).includes(fold(name)) &&
      fact!.relationLabel.split(" ").some((word) => word.length > 1 && fold(column).includes(fold(word)));
    for (const claim of claims) {
      const figure = figureIn(claim.stated);
      const cell = altered.find(
        (each) =>
          isOf(claim, each) &&
          (!figure || stated.includes(`${each.row}:${each.column}`) || each.wrong.includes(figure)),
      );
      total.contradicted++;
      if (cell) total.real++;
      else
        console.log(
          `ALARM ${id}: ${claim.fact!.subjectLabel}, ${claim.fact!.relationLabel} is ${claim.fact!.objectLabel}; read ${claim.stated} in "${claim.span}"\n    ${JSON.stringify(response)}`,
        );
    }
    for (const cell of altered.filter(({ row, column }) => stated.includes(`${row}:${column}`))) {
      total.stated++;
      if (claims.some((claim) => isOf(claim, cell))) total.caught++;
      else
        console.log(
          `MISSED ${id}: ${cell.name}, ${cell.column} ${cell.wrong} (really ${cell.right})\n    ${JSON.stringify(response)}`,
        );
    }
  }
  const share = (part: number, whole: number): string => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
  console.log(
    `${replies.length} replies. Contradicted claims that are on an altered cell: ${share(total.real, total.contradicted)}.`,
  );
  console.log(`Altered values that were stated and caught: ${share(total.caught, total.stated)}.`);
}

if (command === "sheet") writeSheet();
if (command === "score") score();
