// What price lists and plan comparisons write in place of a plain number: a tick, "Unlimited", "Up to 5", "From $9".

export type Term =
  { kind: "yes" | "no" | "unlimited" | "free" | "always" } | { kind: "up to" | "from"; amount: string };

const WORDS: [Exclude<Term["kind"], "up to" | "from">, RegExp][] = [
  ["yes", /^(?:[✓✔☑✅√●✚]\ufe0f?(?: ?(?:yes|included))?|yes|true|included|incl\.?|supported|available)$/iu],
  ["no", /^(?:[✗✘✕✖×❌☒☐🚫○]\ufe0f?(?: ?no)?|no|false|not (?:included|supported|available)|unavailable|excluded)$/iu],
  ["unlimited", /^(?:unlimited|unmetered|no limits?|∞)$/i],
  ["free", /^(?:free|free of charge|no (?:charge|cost|fee)|gratis)$/i],
  ["always", /^(?:24 ?[/x×] ?7(?: ?[/x×] ?365)?|open 24 hours|a?round the clock)$/i],
];
const BOUNDED =
  /^(?:(up ?to|max(?:imum|\.)?|≤)|from|start(?:s|ing) (?:at|from)) ?(\p{Sc}? ?\d.*|[A-Z]{2,3}\$? ?\d.*)$/iu;
const MAX_CHARS = 60;

/** Footnote marks, as in "Unlimited*" and "Up to 5†". */
export const withoutFootnotes = (text: string): string =>
  text.replace(/ ?(?:[*†‡§]{1,4}|\[\w\]|(?<=\p{L}{3}|[✓✔)])[¹²³⁴-⁹]{1,2})(?= |$)/gu, "");

/** The term that the whole of `text` is, if it is one. */
export function termOf(text: string): Term | undefined {
  if (text.length > MAX_CHARS || /^\d+$/.test(text)) return undefined;
  const bare = withoutFootnotes(text);
  const kind = WORDS.find(([, pattern]) => pattern.test(bare))?.[0];
  if (kind) return { kind };
  const [, upTo, amount] = BOUNDED.exec(bare) ?? [];
  return amount ? { kind: upTo ? "up to" : "from", amount } : undefined;
}

const PERIODS: [string, RegExp][] = [
  ["month", /^(?:mo|mth|month|monthly|pcm|p\.?m)$/],
  ["year", /^(?:yr|year|yearly|annum|annual|annually|p\.?a)$/],
  ["week", /^(?:wk|week|weekly)$/],
  ["day", /^(?:day|daily)$/],
  ["hour", /^(?:h|hr|hour|hourly)$/],
];

/** "month" for "mo" or "monthly". */
export const periodOf = (word: string): string | undefined =>
  PERIODS.find(([, pattern]) => pattern.test(word.toLowerCase()))?.[0];

/** Whether a node is a table's yes or no. The band Yes has a type, and a status such as "Available" is a name. */
export function flagOf({ label, types }: { label: string; types: readonly string[] }): "yes" | "no" | undefined {
  const kind = types.length === 0 && /^(?:yes|no|true|false|[^\p{L}\d]{1,2})$/iu.test(label) && termOf(label)?.kind;
  return kind === "yes" || kind === "no" ? kind : undefined;
}
