// Streams N-Triples and Turtle through N3.js, which stops at the first error; this can start it again after one.
import { EventEmitter } from "node:events";
import { Parser } from "n3";
import { invalid } from "../../../../libs/errors.ts";
import { MAX_DEPTH } from "../../../../libs/text/json.ts";
import { readLines, type TextFile } from "../../../../libs/text/source.ts";
import type { Term, Triple } from "./terms.ts";

/** The longest line. The text between two tokens may be twice as long. */
const MAX_TOKEN_CHARS = 2 ** 23;
const MAX_TOKEN_LINES = 2 ** 20;
const OPENING = new Set(["[", "(", "<<", "<<(", "{|"]);
const CLOSING = new Set(["]", ")", ">>", ")>>", "|}"]);

export interface TurtleOptions {
  format: "Turtle" | "N-Triples";
  /** Without one, relative IRIs stay as written, so that a graph does not depend on where its file lay. */
  base?: string | undefined;
  onTriple(triple: Triple): void;
  /** Throws to stop. Otherwise reading goes on after the statement. */
  onBad(message: string): void;
}

interface Token {
  type: string;
  value: string;
  line: number;
}

/** The callbacks of N3.js's parser, some of which its published types lack. */
interface StreamingParser {
  parse(
    input: EventEmitter,
    callbacks: {
      onQuad(error: (Error & { context?: { line: number } }) | null, quad: Triple | null): void;
      onPrefix(prefix: string, iri: Term): void;
      onToken(token: Token): void;
    },
  ): void;
}

class TurtleReader {
  readonly #name: string;
  readonly #options: TurtleOptions;
  readonly #prefixes = new Map<string, string>();
  #input = new EventEmitter();
  /** Each base so far, in order, since one may be relative to the last. */
  readonly #bases: string[] = [];
  #error: { line: number; cause: string } | undefined;
  /** The lines from the last token on, which are read again after an error. */
  #kept: string[] = [];
  #keptFrom = 1;
  #tokenLine = 1;
  /** Whether the rest of a bad statement is being passed over. */
  #skipping = false;

  constructor(name: string, options: TurtleOptions) {
    this.#name = name;
    this.#options = options;
    this.#start();
  }

  write(lines: string[]): void {
    this.#kept = this.#kept.concat(lines);
    if (!this.#skipping) this.#feed(lines);
    this.#recover();
    if (!this.#skipping) this.#drop(this.#tokenLine - this.#keptFrom);
    const chars = this.#kept.reduce((total, line) => total + line.length, 0);
    if (this.#kept.length > MAX_TOKEN_LINES || chars > 2 * MAX_TOKEN_CHARS) {
      throw invalid(
        `${this.#name}, line ${this.#keptFrom}: a string or a run of comments goes on and on. Check its quotes.`,
      );
    }
  }

  end(): void {
    while (!this.#skipping) {
      this.#input.emit("end");
      if (!this.#error) return;
      this.#recover();
    }
  }

  #feed(lines: string[]): void {
    if (lines.length > 0) this.#input.emit("data", `${lines.join("\n")}\n`);
  }

  #drop(count: number): void {
    if (count <= 0) return;
    this.#kept = this.#kept.slice(count);
    this.#keptFrom += count;
  }

  #recover(): void {
    while (this.#error || this.#skipping) {
      if (this.#error) {
        const line = Math.min(this.#error.line, this.#keptFrom + Math.max(this.#kept.length - 1, 0));
        this.#bad(line, this.#error.cause);
        this.#drop(line - this.#keptFrom);
        this.#error = undefined;
      }
      const last =
        this.#options.format === "N-Triples" ? 0 : this.#kept.findIndex((line) => /\.\s*(#[^">]*)?$/.test(line));
      this.#skipping = last < 0;
      this.#drop(this.#skipping ? this.#kept.length : last + 1);
      if (this.#skipping) return;
      this.#start();
      this.#feed(this.#kept);
    }
  }

  #bad(line: number, cause: string): void {
    this.#options.onBad(`${this.#name}, line ${line}: not valid ${this.#options.format}: ${cause}.`);
  }

  /** A new parser that knows the prefixes and the base so far, and whose first line is the first one kept. */
  #start(): void {
    const { format, base, onTriple } = this.#options;
    const offset = this.#keptFrom - 1;
    const bases = this.#bases.splice(0).map((iri) => `@base <${iri}> . `);
    let [depth, lastType] = [0, ""];
    this.#tokenLine = this.#keptFrom;
    this.#input = new EventEmitter();
    const parser = new Parser({ format, baseIRI: base, blankNodePrefix: "b" }) as unknown as StreamingParser;
    parser.parse(this.#input, {
      onPrefix: (prefix, iri) => void this.#prefixes.set(prefix, iri.value),
      onToken: (token) => {
        this.#tokenLine = token.line + offset;
        if (CLOSING.has(token.type)) depth--;
        if (OPENING.has(token.type) && ++depth > MAX_DEPTH) {
          throw invalid(
            `${this.#name}, line ${this.#tokenLine}: nested more than ${MAX_DEPTH} levels deep. Flatten it.`,
          );
        }
        if (token.type === "IRI" && /^@?base$/i.test(lastType)) this.#bases.push(token.value);
        lastType = token.type;
      },
      onQuad: (error, quad) => {
        if (quad) onTriple(quad);
        if (!error) return;
        const line = error.context ? error.context.line + offset : this.#tokenLine;
        this.#error = { line, cause: error.message.replace(/ on line \d+\.$/, "").slice(0, 160) };
      },
    });
    const prelude = [...[...this.#prefixes].map(([prefix, iri]) => `@prefix ${prefix}: <${iri}> . `), ...bases].join(
      "",
    );
    this.#input.emit("data", prelude || " ");
  }
}

export async function readTurtle(source: TextFile, options: TurtleOptions): Promise<void> {
  const reader = new TurtleReader(source.name, options);
  for await (const { lines } of readLines(source, { maxChars: MAX_TOKEN_CHARS, allowNul: true })) reader.write(lines);
  reader.end();
}
