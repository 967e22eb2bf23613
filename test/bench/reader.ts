// A reader on Re-DocRED's Wikipedia openings: its recall against their labels, and its facts for labelling.
// READER_CONFIG is a config file that declares the target READER (default: reader). READER_OUT keeps the work.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { percent } from "../../apps/console/format.ts";
import { groupBy } from "../../libs/collections.ts";
import { foldName, mentions } from "../../libs/text/names.ts";
import { halluhunter, parseLines } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { storedFacts } from "../support/reader.ts";

interface Article {
  title: string;
  text: string;
  facts: [subject: string, relation: string, object: string][];
  /** An entity's other mentions. */
  names: Record<string, string[]>;
}

export async function run(dataFolder: string): Promise<void> {
  const { READER_CONFIG, READER = "reader", READER_OUT } = process.env;
  if (!READER_CONFIG) return console.log("Skipped: set READER_CONFIG to a config file that declares a reader.");
  const out = resolve(READER_OUT ?? scratch());
  const articles: Article[] = parseLines(
    gunzipSync(readFileSync(join(dataFolder, "documents/redocred.jsonl.gz"))).toString(),
  );
  const fileOf = (i: number): string => `${String(i).padStart(3, "0")}.md`;
  mkdirSync(join(out, "redocred"), { recursive: true });
  for (const [i, { title, text }] of articles.entries())
    writeFileSync(join(out, "redocred", fileOf(i)), `# ${title}\n\n${text}\n`);

  const imported = await halluhunter(out, [
    "graph",
    "import",
    "redocred",
    "--config",
    resolve(READER_CONFIG),
    "--reader",
    READER,
  ]);
  if (imported.code !== 0) throw new Error(imported.stderr);
  console.log(imported.stdout);
  const byFile = groupBy(await storedFacts(out, "redocred"), ({ file }) => file);

  const sheet: object[] = [];
  const labels = articles.flatMap(({ title, text, facts, names }, i) => {
    const found = byFile.get(fileOf(i)) ?? [];
    sheet.push({ title, text, facts: found.map(({ question, value, quote }) => ({ question, value, quote })) });
    const has = (said: string, entity: string): boolean =>
      [entity, ...(names[entity] ?? [])].some((name) => mentions(foldName(said), foldName(name)));
    // A label is found if a fact asks about one of its ends and answers with the other, or affirms a question with both.
    return facts.map(([subject, , object]) => ({
      inOneSentence: text.split(" . ").some((sentence) => has(sentence, subject) && has(sentence, object)),
      found: found.some(({ question, value }) =>
        /^yes$/i.test(value)
          ? has(question, subject) && has(question, object)
          : (has(question, subject) && has(value, object)) || (has(question, object) && has(value, subject)),
      ),
    }));
  });
  const recall = (some: typeof labels): string =>
    `${percent(some.filter(({ found }) => found).length / some.length)} of ${some.length}`;
  console.log(`Recall, by the pair of entities: ${recall(labels)} labels.`);
  console.log(
    `Of those whose entities share a sentence: ${recall(labels.filter(({ inOneSentence }) => inOneSentence))}.`,
  );
  writeFileSync(join(out, "redocred-facts.jsonl"), sheet.map((line) => `${JSON.stringify(line)}\n`).join(""));
  console.log(`To label each fact as supported by its text or not: ${join(out, "redocred-facts.jsonl")}`);
}
