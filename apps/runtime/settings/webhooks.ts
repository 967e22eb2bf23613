// The "webhooks" section of the config. Only the operator can say where events go.
import type * as z from "zod";
import { WEBHOOK_EVENTS } from "../../../libs/domain/regression.ts";
import { invalid } from "../../../libs/errors.ts";
import { checkName, inRange } from "../../../libs/rpc/validate.ts";
import type { Webhook } from "../../../services/evaluator/qa/webhooks/webhook.ts";
import { byName, choice, commaList, projectName, section, urlText, variable } from "./options/option.ts";

const AN_ADDRESS = "must be like https://host/path, with no password in it";
const MAX_WEBHOOKS = 20;
const MIN_KEY_BYTES = 24;

function isAddress(value: string): boolean {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  return url !== undefined && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}

export const webhooksSchema = byName(
  section({
    url: urlText("https?").refine(isAddress, AN_ADDRESS).describe("where to post events; give this or url-env"),
    "url-env": variable.describe("the variable that holds the address, if it is a secret"),
    "secret-env": variable.describe("the variable that holds the signing secret, which a server needs"),
    events: commaList(choice(...WEBHOOK_EVENTS)).describe("the events to send (default: all)"),
    projects: commaList(projectName).describe("the projects whose events to send (default: all)"),
  }).partial(),
);

function fromEnvironment(name: string, key: string): string {
  const value = process.env[name]?.trim();
  if (!value) throw invalid(`${key} names the variable ${name}, which is not set. Export it.`);
  return value;
}

function keyIn(name: string | undefined, at: string): Uint8Array {
  const mend = 'Make one with: echo "whsec_$(openssl rand -base64 32)"';
  if (!name) throw invalid(`${at} needs secret-env, the variable that holds its signing secret. ${mend}`);
  const encoded = fromEnvironment(name, `${at}.secret-env`).replace(/^whsec_/, "");
  const key = Buffer.from(encoded, "base64");
  if (/^[A-Za-z0-9+/]+={0,2}$/.test(encoded) && key.length >= MIN_KEY_BYTES) return key;
  throw invalid(`The secret in ${name} must be at least ${MIN_KEY_BYTES} bytes in base64. ${mend}`);
}

export function declaredWebhooks({
  webhooks = {},
}: {
  webhooks?: z.output<typeof webhooksSchema> | undefined;
}): Webhook[] {
  inRange("The number of webhooks", Object.keys(webhooks).length, 0, MAX_WEBHOOKS);
  return Object.entries(webhooks).map(
    ([name, { url: written, "url-env": urlEnv, "secret-env": secretEnv, events, projects }]) => {
      const at = `webhooks.${checkName("The webhook's name", name)}`;
      if (!written === !urlEnv) throw invalid(`${at} needs either a url or a url-env.`);
      const url = written ?? fromEnvironment(urlEnv!, `${at}.url-env`);
      if (!isAddress(url)) throw invalid(`The address in ${urlEnv} ${AN_ADDRESS}.`);
      return { name, url, key: keyIn(secretEnv, at), events: events ?? WEBHOOK_EVENTS, projects };
    },
  );
}
