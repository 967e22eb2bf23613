// Moves a captured request's secrets to variables.
import { VARIABLE } from "../../../services/target-gateway/targets/template.ts";
import { namesSecret } from "../../runtime/settings/targets-schema.ts";
import type { CurlRequest } from "./curl.ts";
import { fieldsIn } from "./fields.ts";

export interface Secret {
  variable: string;
  value: string;
  /** Where the command has it, for the user. */
  place: string;
}

const SECRET_NAME =
  /(token|[_-]key|jwt|signature|credentials?|passcode|passwd|pwd|auth|[cx]srf|session[_-]?id|session)$/i;
const PLAIN_HEADER = /^(accept.*|content-type|user-agent|origin|referer|x-requested-with)$/;
const PREFIXED = /^(eyJ[\w-]{10,}\.|(sk|pk|app|key|tok|ragflow|ghp|hf|xox\w)[-_][\w-]{12,}$)/;

/** A header of the application's own that holds one such word is taken for a key. */
const OPAQUE = /^(?=.*\d)(?=.*[a-z])(\w+ )?\S{12,}$/i;

/** Long, and with letters and digits mixed as no name has them. */
const looksRandom = (text: string): boolean =>
  /^[\w+/=.~-]{20,}$/.test(text) && (text.match(/\d[A-Za-z]/g)?.length ?? 0) >= 3;

/** Changes `request`. Each variable's name begins with `prefix`. */
export function moveSecrets(request: CurlRequest, prefix: string): Secret[] {
  const secrets: Secret[] = [];
  function slotFor(name: string, value: string, place: string): string {
    const known = secrets.find((secret) => secret.value === value);
    if (known) return `\${${known.variable}}`;
    const stem = `${prefix}_${name.replace(/^x-/, "")}`
      .replace(/\W+/g, "_")
      .replace(/^(?=\d)/, "_")
      .toUpperCase()
      .slice(0, 60);
    const variable = secrets.some((secret) => secret.variable === stem) ? `${stem}_${secrets.length + 1}` : stem;
    secrets.push({ variable, value, place });
    return `\${${variable}}`;
  }

  for (const part of ["headers", "query", "body"] as const) {
    for (const { name, names, value, set, remove } of fieldsIn(request[part])) {
      if (typeof value !== "string" || /^\{\w+\}$|\{question\}/.test(value) || PLAIN_HEADER.test(name)) continue;
      if (VARIABLE.test(value) && name !== "cookie") continue;
      const named = namesSecret(names) || SECRET_NAME.test(name) || (part === "headers" && /auth|key|token/.test(name));
      const repeated = secrets.some((secret) => secret.value === value && value.length >= 8);
      const random =
        PREFIXED.test(value) ||
        ((part === "headers" ? OPAQUE.test(value) : looksRandom(value)) && !/(id|ids|model)$/i.test(name));
      if (named && !value) remove();
      if (!value || !(named || repeated || random)) continue;
      const [, scheme = "", rest] = /^((?:Bearer|Basic|Token) )?(.*)$/is.exec(value)!;
      const place = part === "headers" ? `the ${name} header` : `${names.join(".")} in the ${part}`;
      const called = name === "authorization" ? "token" : name;
      set(scheme + slotFor(called, rest!, scheme ? `${place}, after "${scheme.trim()}"` : place));
    }
  }
  // An id in an address is hexadecimal, and a key seldom is.
  request.url = request.url.replace(/(?<=[^/]\/)[^/]+/g, (step) =>
    PREFIXED.test(step) || (looksRandom(step) && /[g-z]/i.test(step)) || secrets.some(({ value }) => value === step)
      ? slotFor("path", decodeURIComponent(step), "the key in the address's path")
      : step,
  );
  return secrets;
}
