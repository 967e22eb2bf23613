// The article that a row of the user's own table takes: "the Glide S3", "the Plus plan", "a grande Caffè Latte".
import type { Node } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import { indefinite, isPlural, PREPOSITIONS } from "./words.ts";

const GOODS =
  /\b(product|article|part|model|plan|tier|package|device|vehicle|car|carline|drink|beverage|dish|room|route|line|trip|course|account|card)s?$/i;
const SERVED = /\b(drink|beverage)s?$/i;
/** "S3" or "X200", and not the "13" of "Apollo 13". */
const MODEL_NUMBER = /(?:^| )\p{Lu}{1,4}-?\d{1,4}\p{L}{0,2}(?: |$)|^(?:19|20)\d\d \p{Lu}/u;
const COMMON_NOUN =
  /^\p{Lu}.* (?:plan|tier|package|edition|account|card|room|bus|train|ferry|trip|route|[Ll]ine|stop)$/u;
const NOT_PLURAL = /^(?:mens|womens|kids|plus|business|essentials)$/;

/** A name without what follows its noun: "grande Caffè Latte" in "grande Caffè Latte with soy milk". */
function headOf(name: string): string {
  const words = name.replace(/ ?[(,].*/, "").split(" ");
  const end = words.findIndex((word, i) => i > 0 && PREPOSITIONS.has(word));
  return words.slice(0, end < 0 ? undefined : end).join(" ");
}

const endsInPlural = (name: string): boolean => {
  const last = headOf(name).replace(/.* /, "").toLowerCase();
  return isPlural(last) && !NOT_PLURAL.test(last);
};

/** Whether a subject takes "are" and "do", as "the Gold Earrings" does. "Paris" and "the Philippines" do not. */
export const takesPlural = (phrase: string, { label }: Pick<Node, "label">): boolean =>
  phrase === `the ${label}` && !/\d/.test(headOf(label)) && endsInPlural(label);

/** Whether a name reads badly without "the", as "Plus plan" does. */
export const needsArticle = (label: string): boolean => COMMON_NOUN.test(headOf(label));

/** `isPriced` says that the question is about its price, which shows that it is a thing for sale. */
export function withArticle({ label, types }: Pick<Node, "label" | "types">, isPriced = false): string {
  if (/^(?:an?|the) |;/i.test(label)) return label;
  const head = headOf(label);
  // "grande Caffè Latte" is one of many, and "iPhone" is a name.
  const isServing = /^\p{Ll}+ \p{Lu}/u.test(head) || types.some((type) => SERVED.test(type));
  if (isServing && !endsInPlural(label)) return indefinite(label);
  // "Route 5" and "Plan B" are whole names.
  if (/^(?:route|line|plan|room|zone|gate|platform|flight|level|tier) \S{1,4}$/i.test(head)) return label;
  const isGoods = isPriced || types.some((type) => GOODS.test(type));
  return isGoods || MODEL_NUMBER.test(head) || needsArticle(label) ? `the ${label}` : label;
}
