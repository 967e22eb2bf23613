import type { ChatMessage } from "../../../../libs/domain/question.ts";
import { type LoadOptions, modelFolder } from "../../../../libs/models/files.ts";
import { startModelWorker } from "../../../../libs/models/model-worker.ts";
import { builtFile } from "../../../../libs/paths.ts";

export { DEFAULT_LOCAL_MODEL } from "../../../../libs/models/pins.ts";

export interface ChatRequest {
  prompt: string;
  maxTokens: number;
  /** The conversation before the prompt. */
  history?: ChatMessage[];
}

export interface ChatReply {
  text: string;
  /** The model had not finished when it reached `maxTokens` or the end of its context. */
  truncated: boolean;
  inputTokens: number;
  outputTokens: number;
}

export interface ChatModel {
  /** Greedy, so a prompt always gets the same reply. Calls that are open together share each pass over the weights. */
  chat(prompt: string, options: Omit<ChatRequest, "prompt">): Promise<ChatReply>;
  close(): Promise<void>;
}

/** Runs a small chat model of the Llama architecture, given as a folder or a Hugging Face name, in a worker thread. */
export async function loadChatModel(model: string, options: LoadOptions): Promise<ChatModel> {
  const worker = await startModelWorker<ChatRequest, ChatReply>(
    builtFile("services/target-gateway/targets/local/chat-worker.js"),
    model,
    await modelFolder(model, ["config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors"], options),
    options,
  );
  return { chat: (prompt, rest) => worker.call({ prompt, ...rest }), close: worker.close };
}
