// A column of ticks as a statement: "the Plus plan includes package detection", "the Glide S3 is waterproof".
import { DAY_NAMES } from "../../days.ts";
import type { Node } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import {
  indefinite,
  isAdjective,
  isBareVerb,
  isParticiple,
  isPlural,
  PREPOSITIONS,
  presentToBase,
  verbhood,
} from "./words.ts";

const VERB_OF: Record<string, string> = {
  included: "include",
  allowed: "allow",
  permitted: "allow",
  supported: "support",
  required: "require",
  needed: "require",
  accepted: "accept",
  available: "offer",
  offered: "offer",
};
const QUALITY =
  /(?:proof|[ai]ble|less|(?<=[ -])(?:free|safe|friendly|resistant|ready|compliant|only)|^(?:vegan|vegetarian|halal|kosher|organic|new|active|open|online|spicy|electric|sold out))$/;
const UNCOUNTED =
  /(?:ing|[st]ion|[ae]nce|ity|ment|age|ics|ss|ware|ry|^(?:support|sync|backup|audio|video|data|delivery|control|breakfast|lunch|dinner|email|chat|export|import|search|internet|gluten|milk|soy|caffeine|alcohol|power|water|heat)|[ -](?:on|in|up|out))$/;
const PLAN = /\b(?:plan|tier|subscription|membership|package|edition|fare|ticket|policy)\b/i;
const SERVICE = /\b(?:route|line|trip|bus|train|ferry|service)\b/i;

/** "a backlit keyboard", but "package detection" and "Bluetooth". */
function thing(words: string): string {
  const head = words.replace(/ (?:of|for|with|to|in|on) .*| ?\(.*/, "");
  const last = head.replace(/.* /, "");
  const isBare = isPlural(last) || /^an? |^the /.test(head) || /\P{Ll}/u.test(last);
  return isBare || UNCOUNTED.test(head) || UNCOUNTED.test(last) ? words : indefinite(words);
}

export interface Feature {
  /** With {subject}, and its verb in brackets. */
  claim: string;
  /** The words that a reply would affirm or deny. */
  name: string;
}

export function featureOf(label: string, { label: subject, types }: Node): Feature {
  const says = (verb: string, name: string, rest = name): Feature => ({ claim: `{subject} [${verb}] ${rest}`, name });
  const words = label.split(" ");
  const [first, last, others] = [words[0]!, words.at(-1)!, words.slice(1).join(" ")];
  const most = words.slice(0, -1).join(" ");
  const about = `${subject} ${types}`;
  const day = DAY_NAMES.find((each) =>
    [each, each.slice(0, 3)].some((form) => form.toLowerCase() === label.toLowerCase()),
  );
  if (day) return SERVICE.test(about) ? says("run", day, `on ${day}s`) : says("be", day, `available on ${day}s`);
  const isQuality = (text: string): boolean =>
    QUALITY.test(text) ||
    [text.replace(/.* /, "")].some(
      (word) => isParticiple(word) || (word === text && isAdjective(word) && !UNCOUNTED.test(word)),
    );
  if (others) {
    if (first === "is")
      return says("be", others, isQuality(others) || PREPOSITIONS.has(words[1]!) ? others : thing(others));
    if (first === "has" || first === "have") return says("have", others, thing(others));
    if (first === "can") return says("can", others);
    if (Object.hasOwn(VERB_OF, last)) return says(VERB_OF[last]!, most, thing(most));
    const isVerb = verbhood(first) === "sure" || (verbhood(first) === "possible" && PREPOSITIONS.has(words[1]!));
    if (isVerb) return says(presentToBase(first), others);
    if (isBareVerb(first)) return says("let", label, `you ${label}`);
    if (PREPOSITIONS.has(first) || first === "available" || (isQuality(first) && PREPOSITIONS.has(words[1]!)))
      return says("be", label);
  }
  if (isQuality(label)) return says("be", label);
  return says(PLAN.test(about) ? "include" : "have", label, thing(label));
}
