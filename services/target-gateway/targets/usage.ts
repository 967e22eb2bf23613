// Token counts, under the names that providers and frameworks give them.
import { fieldsOf } from "./fields.ts";

export interface Tokens {
  inputTokens: number;
  outputTokens: number;
  reasoningTokens: number;
}

const INPUT = ["prompttokens", "inputtokens", "prompttokencount", "promptevalcount", "input", "prompt"];
const OUTPUT = ["completiontokens", "outputtokens", "candidatestokencount", "evalcount", "output", "completion"];

const count = (value: unknown): number => Math.min(Math.max(Math.trunc(Number(value)) || 0, 0), 2 ** 30);

/** Reads snake case and camel case alike. Counts that are not reported are 0. */
export function tokensOf(usage: unknown): Tokens {
  const fields = new Map(
    Object.entries(fieldsOf(usage)).map(([name, value]) => [name.replaceAll("_", "").toLowerCase(), value]),
  );
  const first = (...names: string[]): unknown => names.map((name) => fields.get(name)).find(Boolean);
  const [input, output] = [count(first(...INPUT)), count(first(...OUTPUT))];
  // Gemini bills thinking as output, and counts it only in the total.
  const unlisted = Math.max(count(first("totaltokens", "totaltokencount")) - input - output, 0);
  const details = fieldsOf(first("completiontokensdetails", "outputtokensdetails"));
  const reasoning = count(details.reasoning_tokens ?? first("reasoningtokens"));
  return { inputTokens: input, outputTokens: output + unlisted, reasoningTokens: reasoning || (input && unlisted) };
}

/** A stream may report its input first and its output last, or a running total. */
export const mostTokens = (reports: unknown[]): Tokens =>
  reports.map(tokensOf).reduce(
    (most, each) => ({
      inputTokens: Math.max(most.inputTokens, each.inputTokens),
      outputTokens: Math.max(most.outputTokens, each.outputTokens),
      reasoningTokens: Math.max(most.reasoningTokens, each.reasoningTokens),
    }),
    { inputTokens: 0, outputTokens: 0, reasoningTokens: 0 },
  );
