import { PRESETS, type Provider } from "../../../../services/target-gateway/targets/presets.ts";
import { baseUrl, choice, commaList, decimal, flag, type Option, text, variable, whole } from "./option.ts";

const PROVIDERS = Object.keys(PRESETS) as [Provider, ...Provider[]];

export const price = decimal(0, 1e9);

const CHOICE = {
  provider: { value: "NAME", help: `a preset: ${PROVIDERS.join(", ")}`, schema: choice(...PROVIDERS) },
  "base-url": {
    value: "URL",
    help: "an OpenAI-compatible endpoint, such as http://localhost:11434/v1",
    schema: baseUrl,
  },
  model: { value: "M", help: "the model to ask at the provider or the base URL", schema: text },
  "api-key-env": {
    value: "NAME",
    help: "the variable that holds the key (default: the provider's own, which is sent only to that provider)",
    schema: variable,
  },
  "target-module": {
    value: "FILE",
    help: "an ES module whose default export is async ({ prompt, messages, question }) => string",
    schema: text,
    path: true,
  },
  "local-model": {
    value: "M",
    help: "a small model to run here, by Hugging Face name or folder (default with no target: SmolLM2-360M-Instruct)",
    schema: text,
  },
} satisfies Record<string, Option>;

/** How to call the target. At the top level, these override the chosen target's own settings. */
const CALLS = {
  concurrency: { value: "N", help: "the most calls in flight (default: 8)", schema: whole(1, 10_000) },
  "timeout-seconds": { value: "N", help: "how long one call may take (default: 120)", schema: decimal(0.01, 3600) },
  retries: { value: "N", help: "further tries after a call fails (default: 3)", schema: whole(0, 100) },
  "max-tokens": {
    value: "N",
    help: "the longest reply to ask for (default: none is sent)",
    schema: whole(1, 1_000_000),
  },
  temperature: { value: "X", help: "the sampling temperature (default: none is sent)", schema: decimal(0, 2) },
  stream: { help: "ask an endpoint to stream its replies, and time the first token", schema: flag },
  "system-prompt": { value: "TEXT", help: "a system message before each question (default: none)", schema: text },
  "requests-per-minute": {
    value: "N",
    help: "a limit on calls to keep to, over all gateways",
    schema: decimal(0.1, 1e8),
  },
  "tokens-per-minute": {
    value: "N",
    help: "a limit on tokens to keep to, over all gateways",
    schema: whole(100, 1e12),
  },
  "input-price": { value: "X", help: "the price of a million input tokens", schema: price },
  "output-price": { value: "X", help: "the price of a million output tokens", schema: price },
  proxy: {
    value: "URL",
    help: "a proxy for every outgoing call (default: HTTPS_PROXY and HTTP_PROXY)",
    schema: baseUrl,
  },
  "ca-file": { value: "FILE", help: "a private CA to trust as well, in PEM", schema: text, path: true },
  "client-cert": { value: "FILE", help: "a certificate to show the target, in PEM", schema: text, path: true },
  "client-key": { value: "FILE", help: "that certificate's key, in PEM", schema: text, path: true },
} satisfies Record<string, Option>;

export const ASKING = {
  target: {
    value: "NAME",
    help: "a target that the config or the server declares; hunt takes several, as a,b",
    schema: commaList(text).transform((names) => [...new Set(names)].join(",")),
    repeatable: true,
  },
  ...CHOICE,
  ...CALLS,
} satisfies Record<string, Option>;

export const BUDGET = {
  "budget-calls": {
    value: "N",
    help: "stop a hunt or a reader once it has made this many calls",
    schema: whole(0, 2 ** 32 - 1),
  },
  "budget-tokens": {
    value: "N",
    help: "stop a hunt or a reader once it has used this many tokens",
    schema: whole(0, 1e15),
  },
  "budget-cost": {
    value: "X",
    help: "stop a hunt or a reader once it has cost this much, at the targets' prices",
    schema: decimal(0, 1e12),
  },
  "dry-run": {
    help: "only show what would be done: for a hunt or a reader, the estimated calls and cost",
    schema: flag,
  },
} satisfies Record<string, Option>;

export const TARGET_OPTIONS = Object.keys(CHOICE) as (keyof typeof CHOICE)[];
export const CALL_OPTIONS = Object.keys(CALLS) as (keyof typeof CALLS)[];
export const BUDGET_OPTIONS = ["budget-calls", "budget-tokens", "budget-cost"] as const;

/** At the top level these serve every outgoing call, whatever the target. */
export const ROUTE: readonly string[] = ["proxy", "ca-file"];
