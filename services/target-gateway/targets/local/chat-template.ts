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

/** Returns a function that puts a prompt in the model's chat template, and gives its tokens. */
export async function loadPromptEncoder(
  folder: string,
  tokenizer: Tokenizer,
): Promise<(prompt: string, history?: ChatMessage[]) => number[]> {
  const settings = settingsSchema.safeParse(await readJson(folder, "tokenizer_config.json"));
  if (!settings.success) throw new Error("tokenizer_config.json has no chat template");
  const { chat_template, ...specialTokens } = settings.data;
  const template = new Template(chat_template);

  return (content, history = []) => {
    const text = template.render({
      ...specialTokens,
      messages: [...history, { role: "user", content }],
      add_generation_prompt: true,
    });
    return tokenizer.encode(text, { add_special_tokens: false }).ids;
  };
}
