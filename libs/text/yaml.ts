import { type Document, LineCounter, parseDocument } from "yaml";
import { invalid, messageOf } from "../errors.ts";

/** Parsing deep nesting is slow, and none of our files needs any. */
const TOO_DEEP = /(?:[[{][^[\]{}]{0,100}){30}|(?:- ){30}|^ {200}/m;

export interface Yaml {
  document: Document;
  /** The file and line of a node, for messages. */
  at(node: unknown): string;
  toJS(): unknown;
}

/** With the failsafe schema, every scalar is text. */
export function parseYaml(name: string, text: string, schema: "core" | "failsafe" = "core"): Yaml {
  if (TOO_DEEP.test(text)) throw invalid(`${name} is nested too deeply. It needs at most four levels.`);
  const lineCounter = new LineCounter();
  const document: Document = parseDocument(text, { lineCounter, prettyErrors: false, schema });
  const line = (offset: number | undefined): string =>
    offset === undefined ? name : `${name}, line ${lineCounter.linePos(offset).line}`;
  const [error] = document.errors;
  if (error) throw invalid(`${line(error.pos[0])}: not valid YAML. ${error.message.split("\n")[0]}.`);
  return {
    document,
    at: (node) => line((node as { range?: number[] } | undefined)?.range?.[0]),
    toJS() {
      try {
        return document.toJS() ?? {};
      } catch (cause) {
        throw invalid(`${name}: not valid YAML. ${messageOf(cause)}.`);
      }
    },
  };
}
