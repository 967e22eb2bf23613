import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Tokenizer as HubTokenizer } from "@huggingface/tokenizers";

/** The part of the package that we use. Its own declarations do not resolve under Node's module rules. */
export interface Tokenizer {
  encode(text: string, options?: { add_special_tokens: boolean }): { ids: number[] };
  decode(ids: number[], options: { skip_special_tokens: boolean }): string;
}

export async function readJson(folder: string, file: string): Promise<object> {
  const text = await readFile(join(folder, file), "utf8");
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${file} is not valid JSON`);
  }
}

export async function loadTokenizer(folder: string): Promise<Tokenizer> {
  return new HubTokenizer(await readJson(folder, "tokenizer.json"), await readJson(folder, "tokenizer_config.json"));
}
