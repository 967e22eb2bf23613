// Finds where a passage of the cleaned reply stands in the raw reply, which still has its markup and citations.
import { splitReasoning } from "../../text/reasoning.ts";

/** Offsets in UTF-16 code units. `end` is the first that is not part of it. */
export interface Span {
  start: number;
  end: number;
}

const TOKEN = /[A-Za-z]+|\d+|[^\P{L}A-Za-z]/gu;
/** Markup and citations may put this many characters between two words of a passage. */
const MAX_GAP = 120;
const MAX_TRIES = 50;
/** A passage is matched by this many of its first words, and by its last. */
const MAX_TOKENS = 60;

/** The span of `passage`, or of the whole answer if the passage is not given or was rewritten beyond finding. */
export function spanOf(raw: string, passage = ""): Span {
  const answer = splitReasoning(raw).text.trim();
  const place = raw.lastIndexOf(answer);
  const from = Math.max(place, 0);
  const whole = { start: from, end: place < 0 ? raw.length : from + answer.length };
  const wanted = passage.replace(/^[\s,;:-]+|[\s,;:]+$/g, "");
  const tokens = (wanted.match(TOKEN) ?? []).filter((token, i) => i < MAX_TOKENS && answer.includes(token));
  if (tokens.length === 0) return whole;
  const isWholeWord = (at: number, { length }: string): boolean =>
    ![raw[at - 1], raw[at + length]].some((beside) => (/\d/.test(raw[at]!) ? /\d/ : /[a-z]/i).test(beside ?? ""));
  let best: Span & { found: number } = { ...whole, found: 0 };
  let start = raw.indexOf(tokens[0]!, from);
  for (let tries = 0; start >= 0 && tries < MAX_TRIES; tries++, start = raw.indexOf(tokens[0]!, start + 1)) {
    if (tokens[0]!.length < 4 && !isWholeWord(start, tokens[0]!)) continue;
    let [end, found] = [start, 0];
    for (const token of tokens) {
      const at = raw.slice(end, end + MAX_GAP + token.length).indexOf(token);
      if (at >= 0) [end, found] = [end + at + token.length, found + 1];
    }
    if (found > best.found || (found === best.found && end - start < best.end - best.start))
      best = { start, end, found };
  }
  if (best.found === 0) return whole;
  // A currency sign before the first word, and a percent sign after the last, belong to it.
  return {
    start: best.start - Number(/[$€£¥₹]/.test(raw[best.start - 1] ?? "")),
    end: best.end + Number(/[%²³€]/.test(raw[best.end] ?? "")),
  };
}
