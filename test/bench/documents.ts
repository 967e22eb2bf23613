// Importing documents with no model: its speed, the share of values that become facts, and whether a hunt finds changed
// values and nothing else. The folder of public data has documents/basecamp and documents/railway.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy, sum } from "../../libs/collections.ts";
import { Random } from "../../libs/random.ts";
import { read } from "../graphs/support.ts";
import { MAIN } from "../support/cli.ts";
import { measure } from "../support/measuring.ts";
import { huntPages, type Pages, STYLES } from "../support/page-assistant.ts";
import { scratch } from "../support/processes.ts";

const [PAGES, CHANGED, SEEDS] = [1000, 5, 2];

/** Counted apart from the importer: every figure outside front matter, headings, links, tags and list numbers. */
const figuresIn = (page: string): number =>
  page
    .replace(/^---\n.*?\n---|<[^>]*>|\]\([^)]*\)|```.*?```/gs, "")
    .replace(/^#.*|^\s*\d+\. |^\[.*\]: .*|.*Last updated.*/gm, "")
    .match(/(?<![\p{L}\d.,]|Basecamp )\d+(?:[.,]\d+)*(?![\d.,]*(?:signals|Suite|status))/gu)?.length ?? 0;

/** The pages with some values tripled, and the relations of those facts. */
async function withChanges(pages: Pages, seed: number): Promise<{ served: Pages; changed: Set<string> }> {
  const { nodes, relations, predicates, objects, evidence } = (await read(pages)).content;
  const [served, changed] = [{ ...pages }, new Set<string>()];
  for (const fact of new Random(seed).shuffle([...objects.keys()])) {
    const { file, quote } = evidence!.table[evidence!.facts[fact]!]!;
    const [figure] = /(?<![\d.,])[1-9]\d*(?![\d.,])/.exec(nodes[objects[fact]!]!.label) ?? [];
    const parts = quote.split(new RegExp(`(?<![\\d.,])${figure}(?![.,]?\\d)`));
    if (!figure || parts.length !== 2 || served[file]!.split(quote).length !== 2 || changed.size === CHANGED) continue;
    served[file] = served[file]!.replace(quote, () => parts.join(String(3 * Number(figure))));
    changed.add(relations[predicates[fact]!]!.id);
  }
  return { served, changed };
}

export async function run(data: string): Promise<void> {
  const all: string[] = [];
  for (const name of ["basecamp", "railway"]) {
    const folder = join(data, "documents", name);
    const files = readdirSync(folder).filter((file) => file.endsWith(".md"));
    const pages = Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), "utf8")]));
    all.push(...Object.values(pages));
    const { job, content } = await read(pages);
    const covered = [...content.objects].filter((node) => /\d/.test(content.nodes[node]!.label)).length;
    console.log(
      `${name}: ${covered} of ${sum(Object.values(pages).map(figuresIn))} figures are facts.`,
      job.builder.skipped,
    );
    for (const style of Object.keys(STYLES) as (keyof typeof STYLES)[]) {
      const totals: Record<string, number> = { changed: 0, caught: 0, "false findings": 0 };
      for (let seed = 1; seed <= SEEDS; seed++) {
        const { served, changed } = await withChanges(pages, seed);
        const { records } = await huntPages(pages, served, style);
        const findings = records.filter(({ verdict }) => verdict === "incorrect");
        const untrue = findings.filter(({ facts }) => !changed.has(facts[0]!.relation));
        totals.changed! += changed.size;
        totals.caught! += [...changed].filter((id) => findings.some(({ facts }) => facts[0]!.relation === id)).length;
        totals["false findings"]! += untrue.length;
        for (const [verdict, { length }] of groupBy(records, ({ verdict }) => verdict))
          totals[verdict!] = (totals[verdict!] ?? 0) + length;
        for (const { text, reply } of untrue) console.log(`  False finding: ${text} ${JSON.stringify(reply)}`);
      }
      console.log(`  An assistant that ${style}:`, JSON.stringify(totals));
    }
  }
  // Each copy has its own title, so that its facts are not repeats.
  const folder = scratch();
  mkdirSync(join(folder, "pages"));
  for (let i = 0; i < PAGES; i++)
    writeFileSync(join(folder, "pages", `${i}.md`), all[i % all.length]!.replace(/^title: ["']?/m, `$&Edition ${i} `));
  const { text } = await measure(folder, [MAIN, "graph", "import", "pages", "--data-dir", "data"]);
  console.log(`${PAGES} pages: ${text}`);
}
