import { invalid } from "../../../libs/errors.ts";

const MASK = "[key]";
/** A stand-in such as "x" or "EMPTY" is no secret, and masking it would damage replies. */
const [SHORTEST_IN_REPLY, SHORTEST_IN_ERROR] = [8, 4];
/** An error that cuts a key short still shows this much of it. */
const PART = 12;
/** Older tokens than these have long expired. */
const RECENT_TOKENS = 8;

/** A value as it may come back: as it is, or escaped for JSON, an address or Basic authentication. */
const formsOf = (value: string): string[] => [
  value,
  JSON.stringify(value).slice(1, -1),
  value.replaceAll("/", "\\/"),
  encodeURIComponent(value),
  Buffer.from(value).toString("base64"),
];

/** The secrets that a target reads from the environment. They are masked in everything that the target returns. */
export class Secrets {
  readonly #values = new Set<string>();
  readonly #passing: string[] = [];
  #inReplies: string[] = [];
  #inErrors: string[] = [];

  /** For modules that read variables themselves: treats every variable that looks like a secret as one. */
  static ofEnvironment(): Secrets {
    const secrets = new Secrets();
    for (const [name, value = ""] of Object.entries(process.env)) {
      if (/(KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) && value.length >= PART && /\d/.test(value))
        secrets.add(value.trim());
    }
    return secrets;
  }

  add(value: string): void {
    if (value.length < SHORTEST_IN_ERROR || this.#values.has(value)) return;
    this.#values.add(value);
    // A server may quote one cookie of several. One that could be an answer, such as a country, is left.
    for (const [, cookie] of value.matchAll(/(?:^|; ?)[\w.-]+=((?=[^;]*\d)[^;\s]{16,})/g)) this.add(cookie!);
    // A variable may hold a whole header, such as "Bearer KEY", of which a server quotes the key alone.
    const known = [...this.#values].flatMap((each) => [each, each.replace(/^\w+ (?=\S{8})/, "")]);
    const longestFirst = (texts: string[]): string[] => [...new Set(texts)].sort((a, b) => b.length - a.length);
    const parts = known.flatMap((each) => [each.slice(0, PART), each.slice(-PART)]);
    this.#inReplies = longestFirst(known.filter(({ length }) => length >= SHORTEST_IN_REPLY).flatMap(formsOf));
    this.#inErrors = longestFirst([...known.flatMap(formsOf), ...parts]);
  }

  /** For a token that will be replaced. Only the latest are masked, so that masking stays quick. */
  addPassing(value: string): void {
    if (this.#passing.includes(value)) return;
    if (this.#passing.push(value) > RECENT_TOKENS) this.#values.delete(this.#passing.shift()!);
    this.add(value);
  }

  /** `what` is the setting that names the variable, for the message. */
  read(variable: string, what: string): string {
    const value = process.env[variable]?.trim();
    if (!value) throw invalid(`${what}'s variable, ${variable}, is not set. Export it.`);
    this.add(value);
    return value;
  }

  hideInReply(text: string): string {
    return this.#inReplies.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  }

  /** Masks secrets, then shortens the text to one line. In that order, so that truncation cannot expose a part. */
  hideInError(text: string, most = 300): string {
    const masked = this.#inErrors.reduce((rest, secret) => rest.replaceAll(secret, MASK), text).slice(0, 2000);
    const words = masked.split(/[\s\p{Cc}]+/u).map((word) => word.replace(/[\w-]*(\[key\]|\*{4,})[\w-]*/g, MASK));
    return words.join(" ").trim().slice(0, most).replace(/\.$/, "").toWellFormed();
  }
}
