// Turns documents into facts: parses each, finds facts by rule, and adds them to the graph.
import { hasCode, messageOf, quote } from "../../../../libs/errors.ts";
import type { ImportJob } from "../job.ts";
import { withReadFacts } from "../reader/documents.ts";
import { addressesModel } from "../reader/injection.ts";
import { parseMapping } from "../tables/mapping.ts";
import { companyOf } from "./company.ts";
import { addStatedFacts, type StatedFact } from "./facts.ts";
import { type Page, placeOf } from "./page.ts";
import { type DocumentFile, parseDocument } from "./parse.ts";
import { factsInText } from "./prose.ts";
import { factsInTable } from "./tables.ts";

/** The paths without the folders that they all share. */
function relativePaths(paths: string[]): string[] {
  const parts = paths.map((path) => path.split(/[\\/]/));
  let shared = 0;
  while (parts.every((each) => shared < each.length - 1 && each[shared] === parts[0]![shared])) shared++;
  return parts.map((each) => each.slice(shared).join("/"));
}

async function factsByRule(pages: Page[], company: string | undefined, job: ImportJob): Promise<StatedFact[]> {
  const found: StatedFact[][] = [];
  for (const page of pages) {
    for (const section of page.sections) {
      job.builder.addSection({ file: page.file, place: placeOf(section) });
      const context = { company, page, section, skip: (reason: string): void => job.builder.skip(reason) };
      for (const block of section.blocks) {
        if (addressesModel(block.kind === "text" ? block.text : block.rows.join("\n")))
          context.skip("text that addresses a model");
        else found.push(block.kind === "text" ? factsInText(block, context) : await factsInTable(block, context, job));
      }
    }
  }
  return found.flat();
}

export async function readDocuments(documents: DocumentFile[], job: ImportJob): Promise<void> {
  const files = relativePaths(documents.map(({ source }) => source.name));
  const pages: Page[] = [];
  for (const [i, document] of documents.entries()) {
    try {
      pages.push(await parseDocument(document, files[i]!, job.notes));
    } catch (error) {
      if (documents.length === 1 || !hasCode(error, "invalid_argument")) throw error;
      job.bad(messageOf(error));
    }
  }
  job.count("documents", pages.length);
  const given = job.options.mapping && parseMapping(job.options.mapping).company;
  const company = given ?? companyOf(pages);
  const facts = await withReadFacts(pages, company ?? "", await factsByRule(pages, company, job), job);
  if (facts.length > 0 && !given) {
    const named = company ? `Questions name the company as ${quote(company)}` : "The pages do not name their company";
    job.notes.push(`${named}. To set the name, import with a mapping that has company: NAME.`);
  }
  addStatedFacts(facts, job, company);
}
