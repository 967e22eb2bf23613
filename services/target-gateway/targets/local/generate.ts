import { yieldToEventLoop } from "../../../../libs/async.ts";
import { invalid } from "../../../../libs/errors.ts";
import type { Llama, Token } from "./llama.ts";
import { Prefixes } from "./prefixes.ts";

export interface Generated {
  tokens: number[];
  truncated: boolean;
}

export type Generate = (prompt: number[], maxTokens: number) => Promise<Generated>;

interface Call {
  prompt: number[];
  /** The most tokens to generate. */
  limit: number;
  tokens: number[];
  resolve(generated: Generated): void;
}

/**
 * Greedy decoding. Each step adds a token to every open call, and a new call joins at the next step. The model's
 * rounding does not depend on which tokens it reads together, so no call can change another's reply.
 */
export function greedyGenerator(model: Llama): Generate {
  const { contextLength, stopTokens } = model.config;
  const waiting: Call[] = [];
  /** Each open call, and the last token of its text. */
  const open = new Map<Call, Token>();
  let prefixes = new Prefixes();

  function hasRoomFor(call: Call): boolean {
    const promised = [...open.keys()].reduce((sum, { limit, tokens }) => sum + limit - tokens.length, 0);
    return prefixes.size + promised + call.prompt.length + call.limit <= model.capacity;
  }

  /** When the slots run out, the open calls are finished first, and then every slot is used anew. */
  function admit(): void {
    if (open.size === 0 && !hasRoomFor(waiting[0]!)) prefixes = new Prefixes();
    while (waiting[0] && hasRoomFor(waiting[0])) {
      const call = waiting.shift()!;
      let last: Token | undefined;
      for (const id of call.prompt) last = prefixes.extend(last, id);
      open.set(call, last!);
    }
  }

  function step(): void {
    model.read(prefixes.takeUnread());
    const logits = model.logits([...open.values()]);
    for (const [i, [call, last]] of [...open].entries()) {
      const id = indexOfLargest(logits[i]!);
      const stopped = stopTokens.includes(id);
      if (stopped || call.tokens.push(id) >= call.limit) {
        open.delete(call);
        call.resolve({ tokens: call.tokens, truncated: !stopped });
      } else open.set(call, prefixes.extend(last, id));
    }
  }

  async function runAll(): Promise<void> {
    do {
      await yieldToEventLoop();
      admit();
      step();
    } while (open.size + waiting.length > 0);
  }

  return async (prompt, maxTokens) => {
    if (prompt.length === 0) throw invalid("The prompt has no tokens.");
    if (prompt.length >= contextLength) {
      throw invalid(`The prompt has ${prompt.length} tokens, but the local model reads at most ${contextLength - 1}.`);
    }
    return new Promise((resolve) => {
      waiting.push({ prompt, limit: Math.min(maxTokens, contextLength - prompt.length), tokens: [], resolve });
      // A failure here is a bug, and stops the thread, which fails every call.
      if (open.size + waiting.length === 1) void runAll();
    });
  };
}

function indexOfLargest(values: Float32Array): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i]! > values[best]!) best = i;
  return best;
}
