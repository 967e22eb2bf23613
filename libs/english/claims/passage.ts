// Finds, in a text that quotes or retells a passage, the value that stands where an asked one does.
import { stemmer } from "stemmer";
import { groupBy, sum } from "../../collections.ts";
import { sentencesOf } from "../reading/sentences.ts";
import { asValue, valueKey, valuesIn, type WrittenValue } from "../values/written.ts";

/** This many of the quote's words on one side of a value are as good as all of them. */
const LONG_RUN = 14;
/** How far from a value a word can still describe it. */
const REACH = 30;
const MINOR = new Set(
  `a an the of to in on at for by with from and or is are be it its that this you your we our us i s ll re ve how many much what
  about certain number amount will can may have has get got do does per up so as just currently actually usually only sure hope help
  according document say answer`
    .split(/\s+/)
    .map(stemmer),
);

/** A word, or a value in place of its words. */
export interface Token {
  stem: string;
  sentence: string;
  /** Whether it has a capital, and does not open its sentence. */
  isName?: boolean;
  value?: WrittenValue | undefined;
}

export function tokensOf(text: string): Token[] {
  const plain = text.replace(/\]\([^()]*\)|<[^<>]*>|[*_`\\[\]]/g, "");
  return sentencesOf(plain).flatMap((sentence) => {
    const words = (from: number, to?: number): Token[] =>
      [...sentence.slice(from, to).matchAll(/[\p{L}\d]+(?:[.,]\d+)*/gu)].map(({ 0: word, index }) => {
        const bare = /^\d/.test(word) ? asValue(word) : undefined;
        return {
          stem: bare ? "#" : stemmer(word),
          sentence,
          isName: from + index > 0 && /^\p{Lu}/u.test(word),
          value: bare && { ...bare, start: from + index },
        };
      });
    const values = valuesIn(sentence);
    return [
      ...values.flatMap((value, i) => [...words(values[i - 1]?.end ?? 0, value.start), { stem: "#", sentence, value }]),
      ...words(values.at(-1)?.end ?? 0),
    ];
  });
}

export const keyOf = ({ value }: Token): string | undefined => value && valueKey(value);

/** How many other values differ, if the reply has the quote's words on both sides of this token. */
function differences(quote: Token[], slot: number, reply: Token[], at: number): number | undefined {
  let differing = 0;
  for (let i = Math.max(slot - LONG_RUN, 0); i < Math.min(slot + LONG_RUN + 1, quote.length); i++) {
    const token = reply[at + i - slot];
    if (token?.stem !== quote[i]!.stem) return undefined;
    if (i !== slot && keyOf(token) !== keyOf(quote[i]!)) differing++;
  }
  return differing;
}

/**
 * The token at which `reply` repeats `quote` around the value `answer`. `lead` is the text before that value, and tells
 * which is meant if the quote has it twice. Null if the token may stand for the other one.
 */
export function quotedValue(
  quote: Token[],
  lead: Token[],
  answer: string,
  reply: Token[],
  places: number[],
): Token | null | undefined {
  const all = [...quote.keys()].filter((i) => keyOf(quote[i]!) === answer);
  const meant = all.filter((slot) => slot === lead.length && lead.every(({ stem }, i) => stem === quote[i]!.stem));
  const slots = meant.length > 0 ? meant : all;
  const matches = slots.flatMap((slot) =>
    places.flatMap((at) => {
      const differing = quote.length > 1 ? differences(quote, slot, reply, at) : undefined;
      const isSame = keyOf(reply[at]!) === answer;
      // A row that goes on to a further value is another row.
      const next = reply[at + quote.length - slot];
      const goesOn = next?.value !== undefined && next.sentence === reply[at]!.sentence;
      return differing === undefined || ((differing > 0 || goesOn) && !isSame) ? [] : { at, isSame, differing };
    }),
  );
  const best = matches.sort((a, b) => a.differing - b.differing || Number(b.isSame) - Number(a.isSame))[0];
  return best && !best.isSame && slots.length > 1 ? null : best && reply[best.at];
}

export interface Retold {
  token: Token;
  /** How well its sentence fits the question, and then its own place in that sentence. */
  fit: number;
  closeness: number;
  /** Whether its clause is about what was asked, and not from some other passage. */
  isOnTopic: boolean;
}

const contentOf = (tokens: Token[]): Set<string> =>
  new Set(tokens.flatMap(({ stem }) => (stem === "#" || MINOR.has(stem) ? [] : stem)));

/** The values at `places`, the likeliest answer first. `asked` is the part of the question that is the fact's own. */
export function retoldValues(question: Token[], asked: Token[], reply: Token[], places: number[]): Retold[] {
  const [known, own] = [contentOf(question), contentOf(asked)];
  const names = contentOf(asked.filter(({ isName }) => isName));
  const sentences = new Map(
    [...groupBy(reply, ({ sentence }) => sentence)].map(([text, tokens]) => [text, contentOf(tokens)]),
  );
  // A word that every sentence has, as every row has its column's name, does not tell them apart.
  const weights = new Map(
    [...known].map((stem) => [
      stem,
      (own.has(stem) ? 1 : 0.3) / [...sentences.values()].filter((each) => each.has(stem)).length,
    ]),
  );
  const retold = places.map((at): Retold => {
    const token = reply[at]!;
    const words = sentences.get(token.sentence)!;
    const shared = [...known].filter((stem) => words.has(stem));
    const [before, after] = [reply.slice(Math.max(at - REACH, 0), at).reverse(), reply.slice(at + 1, at + REACH)].map(
      (side) => side.filter(({ sentence }) => sentence === token.sentence),
    ) as [Token[], Token[]];
    const nearness = (side: Token[], stem: string): number => {
      const distance = side.findIndex((each) => each.stem === stem);
      return distance < 0 ? 0 : 1 / (4 + distance) / (1 + side.slice(0, distance).filter(({ value }) => value).length);
    };
    // In "RAM is 1 GB and storage is 5 GB", the word after a value belongs to the next one.
    const closeness = sum(shared.map((stem) => Math.max(nearness(before, stem), 0.7 * nearness(after, stem))));
    const clause = [before, after].flatMap((side) => side.slice(0, side.findIndex(({ value }) => value) >>> 0));
    const foreign = clause.filter(({ stem }) => !known.has(stem));
    const lacksName = [...names].some((stem) => !words.has(stem)) && foreign.some(({ isName }) => isName);
    // Among several values, a shared word or two could be chance.
    const hasOwnWords = places.length === 1 || shared.filter((stem) => own.has(stem)).length >= own.size / 2;
    const isOnTopic = contentOf(foreign).size <= shared.length + 1 && hasOwnWords && !lacksName;
    return { token, fit: sum(shared.map((stem) => weights.get(stem)!)), closeness, isOnTopic };
  });
  return retold.sort((a, b) => b.fit - a.fit || b.closeness - a.closeness);
}
