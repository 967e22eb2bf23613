import { foldKey } from "../../../../libs/text/names.ts";
import { wordsOf } from "../privacy/detect.ts";
import { KEY, NAME, OF_A_THING } from "./column-words.ts";

/** Whether this heading is that of a key or a name. */
export function namesRows(heading: string): boolean {
  const words = wordsOf(heading.replace(/ ?[#№]\s*$/, " no"));
  return (
    [KEY, NAME, OF_A_THING].some((pattern) => pattern.test(words)) ||
    /^(product|item|article|part|model)$/.test(foldKey(heading))
  );
}
