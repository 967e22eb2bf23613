// What differs between providers of chat completions. A preset adds no field to a request.
export interface Preset {
  /** Unset where each customer has an address of their own. */
  baseUrl?: string;
  keyEnv: string;
  /** A server of one's own may run without a key. */
  keyless?: boolean;
  /** The header that takes the key, if not Authorization. */
  keyHeader?: string;
  /** Whether the reply's limit is named max_completion_tokens. */
  completionTokens?: boolean;
  /** The provider's own trap behind a status. */
  hints?: Record<number, string>;
}

const presets = {
  openai: { baseUrl: "https://api.openai.com/v1", keyEnv: "OPENAI_API_KEY", completionTokens: true },
  azure: {
    keyEnv: "AZURE_OPENAI_API_KEY",
    keyHeader: "api-key",
    hints: { 404: "At Azure the model is the deployment's name." },
  },
  anthropic: { baseUrl: "https://api.anthropic.com/v1", keyEnv: "ANTHROPIC_API_KEY" },
  gemini: { baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai", keyEnv: "GEMINI_API_KEY" },
  deepseek: { baseUrl: "https://api.deepseek.com", keyEnv: "DEEPSEEK_API_KEY" },
  dashscope: {
    baseUrl: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
    keyEnv: "DASHSCOPE_API_KEY",
    hints: {
      400: "Some Qwen3 models need body: { enable_thinking: false }.",
      401: 'Keys are regional: for Beijing, set a base-url without "-intl".',
    },
  },
  openrouter: { baseUrl: "https://openrouter.ai/api/v1", keyEnv: "OPENROUTER_API_KEY" },
  vllm: { baseUrl: "http://localhost:8000/v1", keyEnv: "VLLM_API_KEY", keyless: true },
  ollama: {
    baseUrl: "http://localhost:11434/v1",
    keyEnv: "OLLAMA_API_KEY",
    keyless: true,
    hints: { 404: 'Fetch the model with "ollama pull".' },
  },
  "llama.cpp": { baseUrl: "http://localhost:8080/v1", keyEnv: "LLAMA_API_KEY", keyless: true },
} satisfies Record<string, Preset>;

export type Provider = keyof typeof presets;

export const PRESETS: Record<Provider, Preset> = presets;

/** For an address with no provider named. */
export const NO_PRESET: Preset = { keyEnv: "OPENAI_API_KEY", keyless: true };
