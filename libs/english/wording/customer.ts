// A question as a customer would type it: "how much is the glide s3".

import { Ask, LiteralKind } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { Time } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import { termOf } from "../values/terms.ts";
import { attributeOf } from "./everyday.ts";
import { needsUnit, questionText } from "./text.ts";
import type { Wording, WordingName } from "./wording.ts";
import { isPlural } from "./words.ts";

/** Case matters in these: "MB" is not "Mb", and "US" is not "us". */
const KEEPS_CASE = /(\b(?:[KMGT]B(?:ps)?|[kMG](?:Wh?|Hz)|mAh|US|IT|WHO)\b|(?<=\d |, in )°?[WVLNCF]\b)/;

/** Text as it is typed into a chat or a search box. */
const typed = (text: string): string =>
  text
    .replace(/\?$/, "")
    .split(KEEPS_CASE)
    .map((part, i) => (i % 2 ? part : part.toLowerCase()))
    .join("");

/** The text of a kind that writes its own, in a wording. */
export const inWording = (text: string, wording: WordingName): string =>
  wording === "lower-case" || wording === "search" ? typed(text) : text;

/** "glide s3 price". Only a plain noun about one subject, with no time or namesake to state, is clear without a sentence. */
function keywords(wording: Wording): string | undefined {
  const { form, ask, truth, entries, qualifier } = wording;
  const [{ frame, worded, changes, reads }, [subject, answer]] = [entries[0]!, truth.nodes];
  const isPlain = entries.length === 1 && truth.time === Time.UNSPECIFIED && !qualifier && !worded && !changes;
  if (form !== "open" || ask !== Ask.OBJECT || !isPlain || frame?.form !== "noun") return undefined;
  const noun = reads ? frame.noun : attributeOf(wording);
  const term = termOf(answer!.label)?.kind;
  const isCount = term || (answer!.literal?.kind === LiteralKind.QUANTITY && !answer!.literal.unit);
  const lead = term === "from" ? "lowest " : isCount && isPlural(noun) && noun !== "calories" ? "number of " : "";
  const unit = needsUnit(wording) ? ` in ${answer!.literal!.unit}` : "";
  return typed(`${subject!.label} ${lead}${noun}${unit}`);
}

/** The question in the wanted wording, or else in the nearest one that it has. `tidy` is its default text. */
export function customerText(
  wording: Wording,
  tidy: string,
  wanted: WordingName,
): { text: string; wording: WordingName; alias?: string } {
  if (wanted === "tidy") return { text: tidy, wording: wanted };
  const search = wanted === "search" && keywords(wording);
  if (search) return { text: search, wording: wanted };
  const spoken = questionText({ ...wording, spoken: true })!.replace(/^What is /, "What's ");
  const { label, ownAliases } = wording.truth.nodes[0]!;
  const [alias] = wanted === "alias" && wording.ask === Ask.OBJECT && spoken.includes(label) ? ownAliases : [];
  if (alias) return { text: spoken.replace(label, () => alias), wording: wanted, alias };
  const isEveryday = (wanted === "everyday" || wanted === "alias") && spoken !== tidy;
  return isEveryday ? { text: spoken, wording: "everyday" } : { text: typed(spoken), wording: "lower-case" };
}
