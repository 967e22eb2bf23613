import { addCount } from "../../../libs/collections.ts";
import { Fault, invalid } from "../../../libs/errors.ts";
import type { Authority } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { GraphBuilder } from "../graph/builder.ts";
import type { Evidence } from "../graph/evidence.ts";
import { Names } from "./names.ts";
import type { ImportOptions as Options } from "./options.ts";
import { Screen } from "./privacy/screen.ts";
import type { ReaderRecord } from "./reader/record.ts";
import type { ReadTable } from "./tables/read-table.ts";

/** How many skipped statements are shown with their line. */
const MAX_EXAMPLES = 3;

export interface ImportOptions extends Options {
  /** Is given the job before anything is read, so that what it holds can be shown after a refusal. */
  onStart?(job: ImportJob): void;
}

/** One import in progress: the graph so far, and the counts and notes for the user. */
export class ImportJob {
  readonly builder = new GraphBuilder();
  readonly names = new Names();
  /** What was read, by kind. */
  readonly read: Record<string, number> = {};
  readonly notes: string[] = [];
  readonly options: ImportOptions;
  readonly screen: Screen;
  /** The headings, if a wide table was read. */
  readonly headings: string[] = [];
  /** The places where documents give different values for one thing. */
  readonly disagreements: { statements: { value: string; evidence: Evidence }[] }[] = [];
  /** What was made of each wide table, even of one that was then refused. */
  readonly tables: ReadTable[] = [];
  /** The names of the workbooks' sheets. */
  readonly sheets: string[] = [];
  /** If there are several tables, each one's title, and why it was left out or else "". */
  readonly titles = new Map<string, string>();
  /** The mapping that was guessed for a wide table. */
  guessedMapping = "";
  /** What a reader found, for later imports. */
  readerRecord: ReaderRecord | undefined;
  /** As the request chose it, or else as an export states it. */
  authority: Authority | undefined;
  readonly #endings: (() => void)[] = [];
  #bad = 0;

  constructor(options: ImportOptions = {}) {
    this.options = options;
    this.screen = new Screen(options);
    options.onStart?.(this);
  }

  count(what: string, times = 1): void {
    addCount(this.read, what, times);
  }

  /** Refuses a bad statement, or skips it if that was asked for. `message` names its file and line. */
  bad(message: string): void {
    if (!this.options.skipBad) throw invalid(`${message} To import the rest, pass --skip-bad.`);
    this.builder.skip("bad statement");
    if (this.#bad++ < MAX_EXAMPLES) this.notes.push(`Skipped ${message}`);
  }

  /** Runs `read` for one statement, and reports any BadValue as a bad statement at `where`. */
  attempt(where: () => string, read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      this.bad(`${where()}: ${error.message}`);
    }
  }

  /** Defers work until all input is read. It runs in reverse order, so a reader ends before those that it feeds. */
  atEnd(work: () => void): void {
    this.#endings.push(work);
  }

  end(): void {
    while (this.#endings.length > 0) this.#endings.pop()!();
    this.names.describe(this.builder);
  }
}

/** An error in one row or statement. The code that catches it adds the line number. */
export class BadValue extends Fault {
  constructor(message: string) {
    super("invalid_argument", message);
  }
}
