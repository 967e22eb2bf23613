// Splits a command into words, as bash or Windows' cmd would. Nothing is run or expanded.
import { isUtf8 } from "node:buffer";
import { invalid } from "../../../libs/errors.ts";

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", v: "\v" };

/** The inside of bash's $'...'. */
function unescaped(text: string): string {
  const escapes = /((?:\\x[\da-fA-F]{2}|\\[0-7]{1,3})+)|\\u([\da-fA-F]{4})|\\(.)/gs;
  return text.replace(escapes, (all, bytes?: string, unit?: string, char = "") => {
    if (unit) return String.fromCharCode(Number.parseInt(unit, 16));
    if (!bytes) return ESCAPES[char] ?? (/['"\\?]/.test(char) ? char : all);
    const codes = bytes.split("\\").slice(1);
    const buffer = Buffer.from(codes.map((code) => Number(code.startsWith("x") ? `0${code}` : `0o${code}`)));
    // Firefox writes a character below 256 as one such code, and bash's own users write UTF-8.
    return buffer.toString(isUtf8(buffer) ? "utf8" : "latin1");
  });
}

/** Joins the parts between spaces. `read` gets a match of `parts`, whose first group is the space. */
function split(command: string, parts: RegExp, read: (match: RegExpExecArray) => string): string[] {
  const words: string[] = [];
  let [length, inWord] = [0, false];
  for (const match of command.matchAll(parts)) {
    if (!match[1]) words.push((inWord ? words.pop() : "") + read(match));
    inWord = !match[1];
    length += match[0].length;
  }
  if (length < command.length) throw invalid("The command has a quote that is never closed. Copy the whole of it.");
  return words;
}

/** A variable outside single quotes becomes the config's own ${NAME}. */
const withVariables = (text: string): string => text.replace(/(?<!\\)\$([A-Za-z_]\w*)/g, (_, name) => `\${${name}}`);

const BASH =
  /((?:\s|\\[ \t]*\n)+)|\$'((?:[^'\\]|\\.)*)'|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|((?:[^\s'"\\$]|\$(?!'))+)/gsy;

const bashWords = (command: string): string[] =>
  split(command, BASH, ([, , escaped, single, double, char, bare]) => {
    if (escaped !== undefined) return unescaped(escaped);
    if (double !== undefined) return withVariables(double).replace(/\\([$`"\\])|\\\n/g, "$1");
    return single ?? char ?? withVariables(bare!);
  });

const CMD = /(\s+)|"((?:[^"\\]|\\.|"")*)"|([^\s"]+)/gsy;

function cmdWords(command: string): string[] {
  // Browsers put a caret before each special character, the quotes included.
  const carets = command.includes('^"') ? /\^\n(\n)?|\^(.)/gs : /\^\n(\n)?|"\^(.)"/gs;
  return split(
    command.replace(carets, "$1$2"),
    CMD,
    ([, , quoted, bare]) => bare ?? quoted!.replace(/\\(["\\])|"(")/g, "$1$2"),
  );
}

export function wordsOf(text: string): string[] {
  const command = text
    .replaceAll("\r\n", "\n")
    .trim()
    .replace(/^[$>] /, "");
  const isCmd = /^curl(\.exe)? [^']*?(\^"|\^\n|"\{"")/.test(command);
  return isCmd ? cmdWords(command) : bashWords(command);
}
