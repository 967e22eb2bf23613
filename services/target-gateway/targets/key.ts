// Which key an endpoint is sent. A provider's key goes only to that provider, unless the target names its variable.
import { isLoopback } from "../../../libs/rpc/origin.ts";
import { PRESETS, type Preset, presetOf } from "./presets.ts";
import type { Secrets } from "./secrets.ts";
import type { Credentials, EndpointDefinition } from "./target.ts";

export const NAME_A_KEY =
  "Put the server's key in a variable, and name that with --api-key-env NAME (api-key-env in the config).";

export const CHECK_CREDENTIALS = "It refused new credentials too. Check their scope, audience and permissions.";

export interface Key {
  headers: Record<string, string>;
  /** What to do when the server refuses the call. */
  advice: string;
}

function belongsTo({ hosts, selfHosted }: Preset, address: string): boolean {
  const { protocol, host, hostname } = new URL(address);
  if (selfHosted && (hostname === "localhost" || isLoopback(hostname.replace(/^\[|\]$/g, "")))) return true;
  return protocol === "https:" && hosts !== undefined && hosts.test(host);
}

/** `own` are the target's own headers, in lower case. */
export function keyOf(definition: EndpointDefinition, own: Record<string, string>, secrets: Secrets): Key {
  const { provider, baseUrl, apiKeyEnv: named, credentials } = definition;
  if (credentials) return { headers: {}, advice: CHECK_CREDENTIALS };
  const preset = PRESETS[provider ?? "openai"];
  const variable = named ?? preset.keyEnv;
  if (!named) {
    if ("authorization" in own || "api-key" in own)
      return { headers: {}, advice: "Check the key in the target's headers." };
    if (!belongsTo(preset, baseUrl))
      return { headers: {}, advice: `No key was sent, since ${variable} goes only to its provider. ${NAME_A_KEY}` };
    if ((preset.selfHosted || !provider) && !process.env[variable]?.trim())
      return { headers: {}, advice: `No key was sent, since ${variable} is not set. ${NAME_A_KEY}` };
  }
  const key = secrets.read(variable, "The key");
  return {
    headers: preset.keyHeader ? { [preset.keyHeader]: key } : { authorization: `Bearer ${key}` },
    advice: `Check the key in ${variable}, or name another variable with --api-key-env.`,
  };
}

/** The target's own, or else its cloud's, if it calls that cloud and has no key for it. */
export function credentialsOf(definition: EndpointDefinition): Credentials | undefined {
  const { baseUrl, apiKeyEnv, headers = {}, credentials } = definition;
  const preset = presetOf(definition);
  if (credentials || !preset?.credentials) return credentials;
  const hasKey =
    apiKeyEnv ||
    Object.keys(headers).some((name) => /^authorization$/i.test(name)) ||
    (definition.provider && process.env[preset.keyEnv]);
  return !hasKey && belongsTo(preset, baseUrl) ? { from: preset.credentials } : undefined;
}
