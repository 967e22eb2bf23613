// Reads the request that a curl command would send. Error messages quote none of it, since it holds secrets.
import { parseArgs } from "node:util";
import { invalid } from "../../../libs/errors.ts";
import { isObject, parseJson } from "../../../libs/text/json.ts";
import type { Json } from "../../../services/target-gateway/targets/target.ts";

export interface CurlRequest {
  /** With no query and no password. */
  url: string;
  method: string | undefined;
  /** Names are in lower case. */
  headers: Record<string, string>;
  query: Record<string, string>;
  body: Record<string, Json> | undefined;
  caFile: string | undefined;
}

const HOW = `In the browser's Network panel, right-click the request that carries a question, and choose "Copy as cURL".`;
const FORM = "application/x-www-form-urlencoded";

/** The options that take a value, with their short forms. All others are ignored. */
const VALUED =
  "request:X header:H cookie:b user:u user-agent:A referer:e data:d data-raw data-binary data-ascii data-urlencode json form:F url oauth2-bearer cacert output:o max-time:m connect-timeout write-out:w retry proxy:x cookie-jar:c";
const OPTIONS = Object.fromEntries(
  VALUED.split(" ").map((option) => {
    const [name, short] = option.split(":");
    return [name!, { type: "string", multiple: true, ...(short && { short }) } as const];
  }),
);

function bodyOf(data: string, headers: Record<string, string>): Record<string, Json> {
  if (data.startsWith("@"))
    throw invalid("The command reads its body from a file. Put the body itself in the command.");
  if (/^\s*[{[]/.test(data)) {
    const mend = data.includes("\u00a0")
      ? "It has non-breaking spaces, as text copied from a web page may. Replace them with plain spaces."
      : "Copy the whole command, and keep its quotes as they are.";
    const json = parseJson(data, "The command's body", mend);
    if (!isObject(json)) throw invalid("The command's body is a list, and only an object can be sent. Use a module.");
    if (headers["content-type"]?.includes(FORM)) delete headers["content-type"];
    return json as Record<string, Json>;
  }
  headers["content-type"] ??= FORM;
  if (!headers["content-type"].includes(FORM))
    throw invalid("The command's body is neither JSON nor a URL-encoded form. Use a module for this application.");
  return Object.fromEntries(new URLSearchParams(data));
}

export function readCurl([program = "", ...args]: string[]): CurlRequest {
  if (!/^curl(\.exe)?$/i.test(program)) throw invalid(`That is not a curl command. ${HOW}`);
  const { values, positionals } = parseArgs({ args, options: OPTIONS, strict: false });
  const all = (...names: string[]): string[] => names.flatMap((name) => values[name] ?? []).map(String);
  const addresses = [...all("url"), ...positionals.filter((word) => /^https?:\/\//i.test(word))];
  if (addresses.length > 1) throw invalid(`That holds several requests. ${HOW}`);
  const address = addresses[0] ?? `http://${positionals[0] ?? ""}`;
  // Browsers escape the brackets that curl would take for a range.
  const plain = address.replace(/\\([[\]{}])/g, "$1");
  if (/^\w+:\/\/[^/]*[$:]\//.test(plain) || /^\w+:\/\/[^/]*\$/.test(plain) || !URL.canParse(plain))
    throw invalid("The command has no address that begins with http:// or https://. Write the address out in it.");
  if (values.form) throw invalid("The command sends a multipart form, which is not supported. Use a module.");
  const url = new URL(plain);

  const login = all("user")[0] ?? (url.username && decodeURIComponent(`${url.username}:${url.password}`));
  const bearer = all("oauth2-bearer")[0];
  const implied = {
    authorization: login ? `Basic ${Buffer.from(login).toString("base64")}` : bearer && `Bearer ${bearer}`,
    cookie: all("cookie")
      .filter((cookie) => cookie.includes("="))
      .join("; "),
    "user-agent": all("user-agent")[0],
    referer: all("referer")[0],
  };
  const given = all("header").map((header) =>
    /^([^:]*):?(.*)$/s
      .exec(header)!
      .slice(1)
      .map((part) => part.trim()),
  );
  const headers: Record<string, string> = Object.fromEntries(
    [...Object.entries(implied), ...given].flatMap(([name, value]) =>
      name && value ? [[name.toLowerCase(), value]] : [],
    ),
  );

  const encoded = all("data-urlencode").map((field) => field.replace(/(?<==).*/s, encodeURIComponent));
  const data = [...all("data", "data-raw", "data-binary", "data-ascii", "json"), ...encoded].join("&");
  const inQuery = values.G || values.get;
  return {
    url: url.origin + url.pathname.replace(/\$%7B(\w+)%7D/g, "$${$1}"),
    method: all("request")[0]?.toLowerCase(),
    headers,
    query: Object.fromEntries([...url.searchParams, ...new URLSearchParams(inQuery ? data : "")]),
    body: data && !inQuery ? bodyOf(data, headers) : undefined,
    caFile: all("cacert")[0],
  };
}
