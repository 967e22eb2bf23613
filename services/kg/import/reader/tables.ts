// Tables with a reader. It proposes a mapping, the table is read with it as a trial, and one that fails is sent back once.

import { hash } from "node:crypto";
import { stringify } from "yaml";
import { type Fault, hasCode, invalid, messageOf } from "../../../../libs/errors.ts";
import type { TextFile } from "../../../../libs/text/source.ts";
import { readGraph } from "../files.ts";
import { ImportJob, type ImportOptions } from "../job.ts";
import { type Mapping, mappingText, parseMapping } from "../tables/mapping.ts";
import type { ReadTable } from "../tables/read-table.ts";
import type { Reader } from "./calls.ts";
import type { Proposal } from "./proposal.ts";
import type { ProposedMapping } from "./record.ts";
import { jsonIn } from "./replies.ts";

/** Each proposal costs a trial of the whole import. Further tables keep their guess. */
const MAX_TABLES = 20;
/** The share of values that a more natural name may cost, where it no longer tells a few rows apart. */
const MAX_AMBIGUOUS = 0.05;

/** It loads the English lexicon, which an import of triples never needs. */
const loadProposals = (): Promise<typeof import("./proposal.ts")> => import("./proposal.ts");

interface Trial {
  job: ImportJob;
  error?: Fault;
}

/** Reads the tables alone, and stores nothing. */
async function trial(files: TextFile[], options: ImportOptions): Promise<Trial> {
  const job = new ImportJob({ ...options, tablesOnly: true });
  try {
    return { job: await readGraph(files, job.options, job) };
  } catch (error) {
    if (!hasCode(error, "invalid_argument")) throw error;
    return { job, error };
  }
}

/** The options with a reader's mapping. It has seen every column, so none counts as new. */
function using(options: ImportOptions, text: string, reader: string): ImportOptions {
  const { history = {}, mapping } = options;
  const stored = !mapping || Boolean(mapping.stored);
  const own = history.own && { ...history.own, headings: [] };
  return {
    ...options,
    mapping: { name: `The mapping by the reader ${reader}`, text, stored },
    history: { ...history, own },
  };
}

/** Refuses a mapping under which rows or all facts are lost. */
function checkLosses({ job, error }: Trial, guess: Trial): void {
  if (error) throw error;
  if (job.builder.factCount === 0) throw invalid("It leaves nothing to ask.");
  for (const [reason, count] of guess.error ? [] : Object.entries(job.builder.skipped)) {
    const allowed = reason.startsWith("value") ? MAX_AMBIGUOUS * job.builder.factCount : 0;
    if (/\brows?\b|bad statement/.test(reason) && count > allowed + (guess.job.builder.skipped[reason] ?? 0))
      throw invalid(`It loses more than the guess does (${reason}: ${count}).`);
  }
}

/** The text of a mapping with every proposal that passed. Undefined if none did. */
async function propose(
  reader: Reader,
  files: TextFile[],
  options: ImportOptions,
  guess: Trial,
  notes: string[],
): Promise<string | undefined> {
  const isUsers = options.mapping !== undefined;
  let mapping: Mapping = parseMapping(options.mapping ?? { name: "The guess", text: guess.job.guessedMapping });
  const { checkedProposal, merged, proposalPrompt, repairPrompt } = await loadProposals();
  let text: string | undefined;
  async function accept(proposal: Proposal, table: ReadTable): Promise<void> {
    const { scope } = table;
    const changed = merged(scope ? (mapping.tables?.[scope] ?? {}) : mapping, isUsers, proposal, table);
    const next = scope ? { ...mapping, tables: { ...mapping.tables, [scope]: changed } } : changed;
    const written = isUsers ? stringify(next) : mappingText(next);
    checkLosses(await trial(files, using(options, written, reader.target)), guess);
    [mapping, text] = [next, written];
    reader.count("tables mapped");
  }

  const tables = guess.job.tables.filter(({ scope = "" }) => !mapping.tables?.[scope]?.skip).slice(0, MAX_TABLES);
  let open = tables.map((table) => ({ table, prompt: proposalPrompt(table), problem: "" }));
  for (const activity of ["Proposing a mapping", "Mending the mapping"]) {
    const replies = await reader.ask(
      activity,
      open.map(({ prompt }) => prompt),
    );
    const refused: typeof open = [];
    for (const [i, { table }] of open.entries()) {
      if (!replies[i]) continue;
      const given = jsonIn(replies[i], "mapping");
      try {
        if (typeof given === "string") throw invalid(`There was no proposal (${given}).`);
        await accept(checkedProposal(given, table), table);
      } catch (error) {
        if (!hasCode(error, "invalid_argument")) throw error;
        reader.drop("proposed mapping failed a check");
        refused.push({ table, prompt: repairPrompt(table, given, messageOf(error)), problem: messageOf(error) });
      }
    }
    open = refused;
  }
  for (const { table, problem } of open)
    notes.push(`The reader's mapping of ${table.table} was refused twice, so the guess stands. ${problem}`);
  return text;
}

/** Reads the files, with the mapping that a reader proposes now or proposed before. A dry run may give no job. */
export async function readWithReader(files: TextFile[], given: ImportOptions): Promise<ImportJob | undefined> {
  const { reader, withoutReader, history: { read: before } = {} } = given;
  const earlier = before?.mapping;
  // The mapping that is stored with the graph may be the reader's. The user's own is then the one that it built on.
  const isReaders = earlier !== undefined && given.mapping?.text === earlier.text;
  const basis = earlier?.basis === undefined ? undefined : { ...given.mapping!, text: earlier.basis, stored: true };
  const options = isReaders ? { ...given, mapping: basis } : given;
  const standing = !withoutReader && options.mapping?.text === earlier?.basis ? earlier : undefined;

  async function finish(
    proposed: ProposedMapping,
    author: { target: string; model: string },
    withIt: ImportOptions,
  ): Promise<ImportJob> {
    const job = await readGraph(files, withIt);
    // A column that the reader found dull is not private, so later imports judge it afresh.
    for (const heading of proposed.headings) job.screen.unasked.add(heading);
    job.readerRecord = {
      passages: {},
      ...job.readerRecord,
      target: author.target,
      model: author.model,
      mapping: proposed,
    };
    return job;
  }
  if (!reader) {
    if (!standing) return readGraph(files, options);
    return finish(standing, before!, isReaders ? given : using(options, standing.text, before!.target));
  }

  const guess = await trial(files, options);
  if (guess.job.tables.length === 0) return readGraph(files, options);
  const { openColumns } = await loadProposals();
  const headings = guess.job.tables.flatMap((table) => openColumns(table).map(({ heading }) => heading));
  const columns = hash("sha256", JSON.stringify([reader.target, reader.model, headings]));
  const notes: string[] = [];
  const stillFits =
    standing?.columns === columns && !(await trial(files, using(options, standing.text, reader.target))).error;
  if (stillFits) reader.count("mappings unchanged");
  const text = stillFits ? standing.text : await propose(reader, files, options, guess, notes);
  if (text === undefined && guess.error && reader.dryRun) return undefined;
  const job = await (text === undefined
    ? readGraph(files, options)
    : finish({ text, basis: options.mapping?.text, columns, headings }, reader, using(options, text, reader.target)));
  if (text !== undefined) job.guessedMapping = text;
  job.notes.push(...notes);
  return job;
}
