import { roles } from "../../../../libs/domain/words.ts";
import { flag, type Option, projectName, text, whole, word } from "./option.ts";

export const ACCESS = {
  auth: { help: "ask callers for an API key even before one is made (default: as soon as one is)", schema: flag },
  "allow-unauthenticated": { help: "listen beyond loopback with no authentication", schema: flag },
  "tls-cert": {
    value: "FILE",
    help: "serve the front door over TLS, with this PEM certificate",
    schema: text,
    path: true,
  },
  "tls-key": { value: "FILE", help: "the PEM key of --tls-cert", schema: text, path: true },
  "caller-requests-per-second": {
    value: "N",
    help: "API calls for each caller, at each replica (default: 200)",
    schema: whole(1, 1_000_000),
  },
} satisfies Record<string, Option>;

export const SHARING = {
  with: { value: "P", help: "the project that may read the graph", schema: projectName },
  stop: { help: "stop sharing it", schema: flag },
  month: { value: "YYYY-MM", help: "the month to show (default: this one)", schema: text },
} satisfies Record<string, Option>;

export const KEYS = {
  role: {
    value: "ROLE",
    help: "the key's role: checker, viewer, reviewer, runner, operator or admin",
    schema: word(roles),
  },
  "lifetime-days": {
    value: "N",
    help: "how long the key lasts (default: until it is revoked)",
    schema: whole(1, 3650),
  },
} satisfies Record<string, Option>;
