import { baseUrl, decimal, type Option, text, variable, whole } from "./option.ts";

export const ASKING = {
  "base-url": {
    value: "URL",
    help: "an OpenAI-compatible endpoint, such as http://localhost:11434/v1",
    schema: baseUrl,
  },
  model: { value: "M", help: "the model to ask there", schema: text },
  "api-key-env": { value: "NAME", help: "the variable that holds the key (default: OPENAI_API_KEY)", schema: variable },
  target: { value: "NAME", help: "a target that the config or the server declares", schema: text },
  "target-module": {
    value: "FILE",
    help: "an ES module whose default export is async ({ prompt, question }) => string",
    schema: text,
    path: true,
  },
  "local-model": {
    value: "M",
    help: "a small model to run here, by Hugging Face name or folder (default with no target: SmolLM2-360M-Instruct)",
    schema: text,
  },
  concurrency: { value: "N", help: "calls in flight (default: 8)", schema: whole(1, 10_000) },
  timeout: { value: "SECONDS", help: "how long one call may take (default: 120)", schema: decimal(0.01, 3600) },
  retries: { value: "N", help: "further tries after a call fails (default: 3)", schema: whole(0, 100) },
  "max-tokens": {
    value: "N",
    help: "the longest reply to ask for (default: none is sent)",
    schema: whole(1, 1_000_000),
  },
} satisfies Record<string, Option>;

export const TARGET_OPTIONS = ["base-url", "model", "api-key-env", "target-module", "local-model"] as const;
export const CALL_OPTIONS = ["concurrency", "timeout", "retries", "max-tokens"] as const;
