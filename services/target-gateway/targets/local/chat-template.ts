import { Template } from "@huggingface/jinja";
import * as z from "zod";
import type { ChatMessage } from "../../../../libs/domain/question.ts";
import { readJson, type Tokenizer } from "../../../../libs/models/tokenizer.ts";

const specialToken = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
const settingsSchema = z.object({
  chat_template: z.string(),
  bos_token: specialToken.nullish(),
  eos_token: specialToken.nullish(),
});

/**
 * Returns a function that puts a prompt in the model's chat template and cuts the tokens into up to three pieces: the
 * template's opening, the prompt's first line, and the rest. The first two recur across a hunt's questions.
 */
export async function loadPromptEncoder(
  folder: string,
  tokenizer: Tokenizer,
): Promise<(prompt: string, history?: ChatMessage[]) => number[][]> {
  const settings = settingsSchema.safeParse(await readJson(folder, "tokenizer_config.json"));
  if (!settings.success) throw new Error("tokenizer_config.json has no chat template");
  const { chat_template, ...specialTokens } = settings.data;
  const template = new Template(chat_template);

  function encode(content: string, history: ChatMessage[] = []): number[] {
    const text = template.render({
      ...specialTokens,
      messages: [...history, { role: "user", content }],
      add_generation_prompt: true,
    });
    return tokenizer.encode(text, { add_special_tokens: false }).ids;
  }

  return (prompt, history = []) => {
    const tokens = encode(prompt, history);
    const first = history[0]?.content ?? prompt;
    const openings = ["", first.slice(0, first.indexOf("\n") + 1)];
    const cuts = [0, ...openings.map((opening) => sharedLength(tokens, encode(opening)))].sort((a, b) => a - b);
    return cuts.map((cut, i) => tokens.slice(cut, cuts[i + 1])).filter((piece) => piece.length > 0);
  };
}

function sharedLength(a: number[], b: number[]): number {
  const difference = a.findIndex((token, i) => token !== b[i]);
  return difference < 0 ? a.length : difference;
}
