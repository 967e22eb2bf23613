// Makes up a name that belongs to nothing, for a question about a thing that is not there.
import { distance } from "fastest-levenshtein";
import { getOrAdd, oncePer } from "../../../libs/collections.ts";
import { chainKey } from "../../../libs/domain/question.ts";
import { Authority } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { LookUp } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { Random } from "../../../libs/random.ts";
import { foldName } from "../../../libs/text/names.ts";
import type { GraphEvidence } from "../graph/evidence.ts";
import type { Graph } from "../graph/graph.ts";

const TRIES = 12;
/** A name that is fewer edits than this from a real one may be a typo of it. */
const LEAST_EDITS = 2;
/** Words that could name a product or a plan, and that mean no size, tier or colour which a real one might go by. */
const PRODUCT_WORDS =
  `Solstice Meridian Horizon Cascade Vantage Summit Harbor Zenith Voyager Halcyon Ember Tundra Sierra
  Pinnacle Odyssey Mirage Lyric Juniper Equinox Drift Compass Beacon Aurora Atlas Nimbus Quartz Sonata Vesper`.split(
    /\s+/,
  );
const SYLLABLES = [
  "Brav Dorv Felm Grev Halv Jorm Kelv Marv Norv Pelv Quor Selv Tarv Thren Vosk Zelm",
  "an el in or ul esh ith om",
  "dric mont wick stad quist berth lund vane thorne gard",
].map((list) => list.split(" "));
const PERSON = /^(?:human|person|people|employee|staff|author)$/i;

const pick = <T>(items: readonly T[], random: Random): T => items[random.below(items.length)]!;
const coined = (random: Random, length = SYLLABLES.length): string =>
  SYLLABLES.slice(0, length)
    .map((list) => pick(list, random))
    .join("");

const closedTypes = oncePer(
  ({ content }: Graph) => new Set(content.types.flatMap(({ id, closed }) => (closed ? id : []))),
);

/** The folded names of a graph's entities, under each of their words. */
const namesByWord = oncePer((graph: Graph) => {
  const index = new Map<string, { name: string; isSubject: boolean }[]>();
  for (let entity = 0; entity < graph.entityCount; entity++) {
    const { label, aliases } = graph.node(entity);
    const isSubject = graph.countFrom(entity) > 0;
    for (const name of [label, ...aliases].map(foldName))
      for (const word of new Set(name.split(" "))) getOrAdd(index, word, () => []).push({ name, isSubject });
  }
  return index;
});

/** Whether a name is a real one, a typo of one, or one with words added or dropped. */
export function resemblesRealName(graph: Graph, label: string): boolean {
  const index = namesByWord(graph);
  const ours = foldName(label);
  const words = ours.split(" ");
  // A typo of a name of several words keeps one of them. A name of one word is compared with every word.
  const near = words.length > 1 ? words : [...index.keys()].filter((word) => distance(word, ours) < LEAST_EDITS);
  return near.some((word) =>
    index.get(word)?.some(({ name, isSubject }) => {
      if (distance(name, ours) < LEAST_EDITS) return true;
      // A brand or a category, which has no facts of its own, is part of real names too.
      if (!isSubject) return false;
      const theirs = name.split(" ");
      const within = (a: string[], b: string[]): boolean => a.every((each) => b.includes(each));
      return within(theirs, words) || within(words, theirs) || (/\d$/.test(name) && ours.includes(name));
    }),
  );
}

/** The label with another model number, or else with another word for its rarest one. */
function variantOf(graph: Graph, label: string, random: Random, keepsNumber: boolean): string {
  const index = namesByWord(graph);
  // What follows a bracket or a comma tells variants of one thing apart.
  const [, name = label, rest = ""] = /^(.+?)( \(.*|, .*)$/.exec(label) ?? [];
  const number = keepsNumber ? undefined : [...name.matchAll(/(?<![\d.,])\d{1,4}(?![\d.,])/g)].at(-1);
  if (number) {
    const digits = Math.max(number[0].length, 2);
    const step = digits > 2 && number[0].endsWith("0") ? 10 : 1;
    const least = 10 ** (digits - 1);
    const other = least + step * random.below((9 * least) / step);
    return name.slice(0, number.index) + other + label.slice(number.index + number[0].length);
  }
  const words = name.split(" ");
  const uses = words.map((word) => index.get(foldName(word))?.length ?? Number.POSITIVE_INFINITY);
  const unused = PRODUCT_WORDS.filter((word) => !index.has(word.toLowerCase()));
  const word = unused.length > 0 ? pick(unused, random) : coined(random);
  return words.with(uses.lastIndexOf(Math.min(...uses)), word).join(" ") + rest;
}

/** Tables that version 0.1.0 imported have no closed type. They are known by their complete relations and lack of evidence. */
function listsAllLike(graph: Graph, subject: number, isOwn: boolean, evidence: GraphEvidence): boolean {
  const { relations, predicates } = graph.content;
  if (graph.node(subject).types.some((type) => closedTypes(graph).has(type))) return true;
  const isOldTable = isOwn && evidence.table.length === 1 && closedTypes(graph).size === 0;
  return isOldTable && graph.factsFrom(subject).every((fact) => relations[predicates[fact]!]!.complete);
}

/**
 * A name for a thing like the chain's first subject. Where the graph lists all of its type, that is a plausible sibling.
 * On a public graph it is two coined words. Empty anywhere else, and if every try came too close to a real name.
 */
export function inventName(
  graph: Graph,
  { facts, seed }: LookUp,
  authority: Authority,
  evidence: GraphEvidence,
): string {
  const subject = graph.findNode(facts[0]!.subject)!;
  const { label, types } = graph.node(subject);
  const isPublic = authority === Authority.PUBLIC;
  const listsAll = listsAllLike(graph, subject, !isPublic, evidence);
  // A coined name can stand for a person or a town, but not for a number or a common noun.
  if (!listsAll && !(isPublic && /^\p{Lu}/u.test(label))) return "";
  const isSibling = listsAll && !types.some((type) => PERSON.test(graph.typeLabel(type)));
  const random = new Random(seed, chainKey(facts));
  for (let tried = 0; tried < TRIES; tried++) {
    const name = isSibling
      ? variantOf(graph, label, random, tried >= TRIES / 2)
      : `${coined(random, 2)} ${coined(random)}`;
    if (!resemblesRealName(graph, name)) return name;
  }
  return "";
}
