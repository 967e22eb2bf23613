import { availableParallelism } from "node:os";
import { loadTokenizer } from "../../../../libs/models/tokenizer.ts";
import { serveCalls } from "../../../../libs/models/worker-calls.ts";
import type { ChatReply, ChatRequest } from "./chat-model.ts";
import { loadPromptEncoder } from "./chat-template.ts";
import { greedyGenerator } from "./generate.ts";
import { loadLlama } from "./llama.ts";

const THREADS = Math.min(8, availableParallelism());

await serveCalls(async (folder: string) => {
  const tokenizer = await loadTokenizer(folder);
  const encode = await loadPromptEncoder(folder, tokenizer);
  const generate = greedyGenerator(await loadLlama(folder, THREADS));

  return async ({ prompt, maxTokens, history }: ChatRequest): Promise<ChatReply> => {
    const input = encode(prompt, history);
    const { tokens, truncated } = await generate(input, maxTokens);
    return {
      text: tokens.length > 0 ? tokenizer.decode(tokens, { skip_special_tokens: true }) : "",
      truncated,
      inputTokens: input.length,
      outputTokens: tokens.length,
    };
  };
});
