// A polite SPARQL client: one query at a time, waiting when told to, and never trusting half a result.

import { sleep } from "../../../libs/async.ts";
import { Fault, failedPrecondition, invalid, quote, rootCause } from "../../../libs/errors.ts";
import { fetchOut } from "../../../libs/outbound/fetch.ts";
import { packageVersion } from "../../../libs/paths.ts";
import { retryAfterMs } from "../../../libs/text/waits.ts";
import { type Row, rowsOf } from "../import/rdf/results.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { type Fetching, secretOf } from "./source.ts";

const MAX_RESULT_BYTES = 2 ** 26;
const MAX_TRIES = 5;
const MAX_THROTTLES = 20;
const MAX_WAIT_SECONDS = 600;
const FIRST_BACKOFF_MS = 250;
/** Wikidata stops a query after 60 s. */
const TIMEOUT_SECONDS = 70;
/** One heavy entity must not make every later query tiny. */
const SMALLEST_BATCH = 8;
const ASKING_FOR_LESS = "A query timed out or was cut short. Asking for less.";
const GO_ON = "What was fetched is kept for a day: run the same command to go on.";

/** The query was too large or slow for the endpoint. A smaller one may succeed. */
export class QueryTooLarge extends Fault {
  constructor(name: string) {
    super("deadline_exceeded", `The source ${quote(name)} keeps timing out or cutting its results short. ${GO_ON}`);
  }
}

/** Users' text as a SPARQL string. Engines expand \u escapes before they parse, so a backslash before a "u" is dropped. */
export const sparqlString = (text: string): string => JSON.stringify(text.toWellFormed().replace(/\\(?=u)/gi, " "));

export const isIri = (text: string): boolean => /^[a-z][a-z\d+.-]*:[^\s<>"{}|^`\\\p{Cc}]*$/iu.test(text);

export function sparqlIri(iri: string): string {
  if (!isIri(iri)) throw invalid(`${quote(iri)} is not an IRI. Write it in full, like http://schema.org/Product.`);
  return `<${iri}>`;
}

function retryAfter({ headers }: Response): number | undefined {
  const ms = retryAfterMs(headers);
  return ms === undefined ? undefined : ms / 1000;
}

/** Undefined when the body breaks off or has no end. */
async function bodyOf(response: Response): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MAX_RESULT_BYTES) return undefined;
      chunks.push(chunk);
    }
  } catch {
    return undefined;
  }
  return Buffer.concat(chunks).toString();
}

function parseRows(body: string | undefined): Row[] | undefined {
  try {
    return rowsOf(JSON.parse(body ?? ""));
  } catch {
    return undefined;
  }
}

export class SparqlClient {
  readonly #fetching: Fetching;
  readonly #checkpoint: Checkpoint;
  readonly #headers: Record<string, string>;
  /** For each kind of query that overloaded the endpoint, its reduced batch size. */
  readonly #largest = new WeakMap<object, number>();

  constructor(fetching: Fetching, checkpoint: Checkpoint) {
    const { contact, user = "", passwordEnv, tokenEnv } = fetching.source;
    const [token, password] = [secretOf(tokenEnv), secretOf(passwordEnv)];
    if (token && !/^[ -~]+$/.test(token))
      throw invalid(`${tokenEnv} holds characters that a token cannot. Set it again.`);
    this.#fetching = fetching;
    this.#checkpoint = checkpoint;
    this.#headers = {
      accept: "application/sparql-results+json",
      "user-agent": `HalluHunter/${packageVersion()} (${contact ?? "knowledge graph import"}) Node.js/${process.versions.node}`,
      ...(password && { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` }),
      ...(token && { authorization: `Bearer ${token}` }),
    };
  }

  /** A query that cannot be made smaller. It gets a second try. */
  select(query: string): Promise<Row[]> {
    return this.selectFor([query], () => query);
  }

  /**
   * The rows for all `items`. If the query overloads the endpoint, each half is requested separately. `count` makes a
   * query for the number of rows, for endpoints that cap their results silently.
   */
  selectFor<T>(items: T[], query: (some: T[]) => string, count?: (some: T[]) => string): Promise<Row[]> {
    const inHalves = async (some: T[]): Promise<Row[]> => {
      const half = Math.ceil(some.length / 2);
      return [
        ...(await this.selectFor(some.slice(0, half), query, count)),
        ...(await this.selectFor(some.slice(half), query, count)),
      ];
    };
    const ask = async (some: T[], again = true): Promise<Row[]> => {
      if (some.length > (this.#largest.get(query) ?? some.length)) return inHalves(some);
      try {
        const rows = await this.#send(query(some));
        const expected = count ? Number((await this.#send(count(some)))[0]?.n?.value) : 0;
        if (rows.length < expected) throw new QueryTooLarge(this.#fetching.name);
        return rows;
      } catch (error) {
        if (!(error instanceof QueryTooLarge) || !again) throw error;
        if (some.length === 1) return ask(some, false);
        this.#fetching.progress(ASKING_FOR_LESS);
        this.#largest.set(query, Math.max(Math.ceil(some.length / 2), SMALLEST_BATCH));
        return inHalves(some);
      }
    };
    return this.#checkpoint.page(query(items), () => ask(items));
  }

  /** One page of up to `size` rows. If it overloads the endpoint, a smaller page is requested. */
  selectPage(size: number, query: (limit: number) => string): Promise<{ rows: Row[]; limit: number }> {
    return this.#checkpoint.page(query(size), async () => {
      for (let limit = size, tries = 1; ; limit = Math.ceil(limit / 4), tries++) {
        try {
          return { rows: await this.#send(query(limit)), limit };
        } catch (error) {
          if (!(error instanceof QueryTooLarge) || tries === 3) throw error;
          this.#fetching.progress(ASKING_FOR_LESS);
        }
      }
    });
  }

  async #send(query: string): Promise<Row[]> {
    const { name, signal, progress } = this.#fetching;
    for (let failures = 0, throttles = 0; ; ) {
      signal.throwIfAborted();
      const outcome = await this.#try(query);
      if (Array.isArray(outcome)) return outcome;
      const { cause, seconds } = outcome;
      const spent = seconds === undefined ? ++failures === MAX_TRIES : ++throttles === MAX_THROTTLES;
      if (spent || (seconds ?? 0) > MAX_WAIT_SECONDS) {
        const asked = seconds ? `, and asks us to wait ${Math.ceil(seconds)} s` : "";
        throw new Fault("unavailable", `The source ${quote(name)} ${cause}${asked}. ${GO_ON}`);
      }
      const wait = seconds === undefined ? FIRST_BACKOFF_MS * 2 ** failures : seconds * 1000;
      progress(`The source ${cause}. Waiting ${Math.ceil(wait / 1000)} s.`);
      await sleep(wait, signal);
    }
  }

  /** The rows, or why to try again and after how many seconds. */
  async #try(query: string): Promise<Row[] | { cause: string; seconds?: number | undefined }> {
    const { name, source, signal } = this.#fetching;
    const deadline = AbortSignal.timeout(Math.round((source.timeout ?? TIMEOUT_SECONDS) * 1000));
    let response: Response;
    try {
      response = await fetchOut(source.url, {
        ...{ method: "POST", headers: this.#headers, signal: AbortSignal.any([signal, deadline]) },
        body: new URLSearchParams({ query, ...(source.database && { "default-graph-uri": source.database }) }),
        // A redirect could take the credentials elsewhere.
        redirect: "manual",
      });
    } catch (error) {
      signal.throwIfAborted();
      if (deadline.aborted) throw new QueryTooLarge(name);
      return { cause: `cannot be reached (${rootCause(error)})` };
    }
    const { status, headers } = response;
    const body = await bodyOf(response);
    signal.throwIfAborted();
    const refuse = (mend: string): Fault => failedPrecondition(`The source ${quote(name)} answered ${status}. ${mend}`);
    // QLever answers a query that ran out of time with 429 and its exception.
    if (status === 429 && /"exception"\s*:/.test(body ?? "")) throw new QueryTooLarge(name);
    if (status === 429) return { cause: "is throttling us", seconds: retryAfter(response) ?? 5 };
    if (status === 401) throw refuse("Check its user and password-env, or its token-env.");
    if (status === 403)
      throw refuse(
        "We will not ask again. Check its credentials; Wikidata wants a --contact, and lifts a ban after a day.",
      );
    if (status === 200 && body && !body.trimStart().startsWith("{"))
      throw refuse("That was not SPARQL results in JSON. Check its url.");
    if (response.ok) {
      // Virtuoso marks a result that its time limit cut short with 206, or with this header.
      const rows = status === 200 && !headers.has("x-sql-state") ? parseRows(body) : undefined;
      if (rows) return rows;
      throw new QueryTooLarge(name);
    }
    if (status >= 500 && retryAfter(response) !== undefined)
      return { cause: `answered ${status}`, seconds: retryAfter(response) };
    if ([408, 413, 414, 504].includes(status) || (status >= 500 && /time(d )?out/i.test(body ?? "")))
      throw new QueryTooLarge(name);
    if (status >= 500) return { cause: `answered ${status}` };
    // The body is not repeated: a server may echo the request's credentials.
    throw refuse("Check that its url is that of a SPARQL 1.1 query endpoint, with no redirect.");
  }
}
