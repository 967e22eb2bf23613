// What differs between providers of chat completions.
export interface Preset {
  /** Unset where each customer has an address of their own. */
  baseUrl?: string;
  keyEnv: string;
  /** The provider's own hosts. Its key is sent to these alone, and only over HTTPS. */
  hosts?: RegExp;
  /** A self-hosted server. It may need no key; if it is on this machine and a key is set, the key is sent. */
  selfHosted?: boolean;
  /** The cloud whose credentials are used when there is no key. They too go only to `hosts`. */
  credentials?: "google" | "aws";
  /** The header that takes the key, if not Authorization. */
  keyHeader?: string;
  /** Whether the reply's limit is named max_completion_tokens. */
  completionTokens?: boolean;
  /** Whether replies are streamed unless the target says otherwise. */
  streams?: boolean;
  /** Error codes that mean a passing rate limit here, whatever they mean elsewhere. */
  throttleCodes?: string[];
  /** Whether max_tokens limits the answer alone, and leaves a model's thinking unlimited. */
  thinksPastMaxTokens?: boolean;
  /** Advice on this provider's common pitfalls, by HTTP status. */
  hints?: Record<number, string>;
}

const presets = {
  openai: {
    baseUrl: "https://api.openai.com/v1",
    keyEnv: "OPENAI_API_KEY",
    hosts: /^(\w+\.)?api\.openai\.com$/,
    completionTokens: true,
  },
  azure: {
    keyEnv: "AZURE_OPENAI_API_KEY",
    hosts: /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$|\.api\.cognitive\.microsoft\.com$/,
    keyHeader: "api-key",
    hints: { 404: "At Azure the model is the deployment's name." },
  },
  anthropic: { baseUrl: "https://api.anthropic.com/v1", keyEnv: "ANTHROPIC_API_KEY", hosts: /^api\.anthropic\.com$/ },
  gemini: {
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyEnv: "GEMINI_API_KEY",
    hosts: /^generativelanguage\.googleapis\.com$/,
  },
  vertex: {
    keyEnv: "VERTEX_ACCESS_TOKEN",
    hosts: /^([a-z\d-]+-)?aiplatform\.googleapis\.com$/,
    credentials: "google",
    hints: {
      404: "At Vertex the base-url ends in /endpoints/openapi, and a model is named like google/gemini-2.5-flash.",
    },
  },
  bedrock: {
    keyEnv: "AWS_BEARER_TOKEN_BEDROCK",
    hosts: /^bedrock-(runtime(-fips)?\.[a-z\d-]+\.amazonaws\.com|mantle\.[a-z\d-]+\.api\.aws)$/,
    credentials: "aws",
    completionTokens: true,
    hints: { 404: "At Bedrock the base-url is like https://bedrock-runtime.REGION.amazonaws.com/openai/v1." },
  },
  deepseek: { baseUrl: "https://api.deepseek.com", keyEnv: "DEEPSEEK_API_KEY", hosts: /^api\.deepseek\.com$/ },
  dashscope: {
    baseUrl: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
    keyEnv: "DASHSCOPE_API_KEY",
    hosts: /^dashscope(-intl|-us)?\.aliyuncs\.com$/,
    // Some of its models only stream, and others think only when they do.
    streams: true,
    throttleCodes: ["insufficient_quota", "throttling.allocationquota"],
    thinksPastMaxTokens: true,
    hints: { 401: 'Keys are regional: for Beijing, set a base-url without "-intl".' },
  },
  openrouter: {
    baseUrl: "https://openrouter.ai/api/v1",
    keyEnv: "OPENROUTER_API_KEY",
    hosts: /^(\w+\.)?openrouter\.ai$/,
  },
  vllm: { baseUrl: "http://localhost:8000/v1", keyEnv: "VLLM_API_KEY", selfHosted: true },
  ollama: {
    baseUrl: "http://localhost:11434/v1",
    keyEnv: "OLLAMA_API_KEY",
    hosts: /^ollama\.com$/,
    selfHosted: true,
    hints: { 404: 'Fetch the model with "ollama pull".' },
  },
  "llama.cpp": { baseUrl: "http://localhost:8080/v1", keyEnv: "LLAMA_API_KEY", selfHosted: true },
} satisfies Record<string, Preset>;

export type Provider = keyof typeof presets;

export const PRESETS: Record<Provider, Preset> = presets;

/** The preset that a target names, or else the one whose host it calls. */
export function presetOf({
  provider,
  baseUrl,
}: {
  provider?: Provider | undefined;
  baseUrl: string;
}): Preset | undefined {
  const { host } = new URL(baseUrl);
  return provider ? PRESETS[provider] : Object.values(PRESETS).find(({ hosts }) => hosts?.test(host));
}

type Address = { provider?: Provider | undefined; "base-url"?: string | undefined };

/** The host that these settings lead to, if any. */
export function hostOf({
  provider,
  "base-url": url = provider && PRESETS[provider].baseUrl,
}: Address): string | undefined {
  return url && new URL(url).hostname;
}
