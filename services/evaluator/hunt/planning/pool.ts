// Draws the candidate chains for `learned`. Their number depends on the slots, not on the graph's size.
import { yieldToEventLoop } from "../../../../libs/async.ts";
import { chunks, chunksByWeight, groupBy } from "../../../../libs/collections.ts";
import { chainKey } from "../../../../libs/domain/question.ts";
import { kindOf } from "../../../../libs/kinds/index.ts";
import type { Fact } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Chain } from "../../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import type { ChainProfile, NodeProfile } from "../../../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import { MAX_BATCH } from "../../../../libs/rpc/validate.ts";
import type { Lesson } from "./history.ts";
import type { Planning } from "./planning.ts";
import { cellKey, type Slot } from "./slots.ts";

/** The chains drawn for a pool: this many in all, unless the slots are few. */
const POOL = 8000;
const MOST_PER_SLOT = 40;
/** The share of the pool from each kind of draw. Cycling through relations finds rare ones that random draws miss. */
const SHARES = { random: 0.4, everyRelation: 0.3, weakRelations: 0.2, weakSubjects: 0.1 };
const MOST_LEADS = 200;

export interface Drawn {
  facts: Fact[];
  /** kg's internal numbers for the facts, which save it a second look-up. */
  numbers: number[];
  key: string;
  /** Represents all slots with the same cell and expected answer. */
  slot: Slot;
  atRandom: boolean;
}

type Leads = Record<"relations" | "subjects", string[]>;

/** The relations whose questions have gone wrong more often than most, and the subjects of the latest errors. */
export function leadsOf(lessons: Lesson[]): Leads {
  const usual = lessons.reduce((total, { blame }) => total + blame, 0) / lessons.length;
  const excess = new Map<string, number>();
  for (const { facts, blame } of lessons) {
    const { relation } = facts.at(-1)!;
    excess.set(relation, (excess.get(relation) ?? 0) + blame - usual);
  }
  const weak = [...excess].filter(([, errors]) => errors > 0).sort((a, b) => b[1] - a[1]);
  const subjects = lessons.flatMap(({ facts, blame }) => (blame > usual ? facts[0]!.subject : []));
  return { relations: weak.slice(0, MOST_LEADS).map(([relation]) => relation), subjects: subjects.slice(-MOST_LEADS) };
}

/** Chains that no hunt in the history has asked. `seed` names this pool. */
export async function drawPool(
  slots: Slot[],
  seed: string,
  { relations, subjects }: Leads,
  { settings, history, peers, signal }: Planning,
): Promise<Drawn[]> {
  const sources = [
    { share: SHARES.random, inTurn: false },
    { share: SHARES.everyRelation, inTurn: true },
    ...(relations.length > 0 ? [{ share: SHARES.weakRelations, relations, inTurn: true }] : []),
    ...(subjects.length > 0 ? [{ share: SHARES.weakSubjects, subjects, inTurn: true }] : []),
  ];
  const perSlot = Math.min(POOL / slots.length, MOST_PER_SLOT);
  const pages = [...groupBy(slots, cellKey)].flatMap(([cell, ofCell]) => {
    const { topic, hops } = ofCell[0]!;
    const dealt = new Set<string>();
    return sources.flatMap(({ share, ...source }, i) => {
      const size = Math.ceil(share * perSlot * ofCell.length);
      return Array.from({ length: Math.ceil(size / MAX_BATCH) }, (_, page) => {
        const offset = page * MAX_BATCH;
        const place = { seed: `${seed}/${cell}/${i}`, offset, count: Math.min(size - offset, MAX_BATCH) };
        const draw = {
          ...source,
          ...place,
          topic,
          hops,
          need: kindOf(ofCell[0]!).needs({ ...ofCell[0]!, refutable: true }).need,
        };
        return { draw, ofCell, dealt };
      });
    });
  });

  const pool: Drawn[] = [];
  for (const batch of chunksByWeight(pages, MAX_BATCH, ({ draw }) => draw.count)) {
    const request = {
      graph: settings.graph,
      draws: batch.map(({ draw }) => draw),
      fairness: settings.questionSettings!.fairness,
    };
    const drawn = await peers.chains.drawChains(request, { signal });
    for (const [i, { draw, ofCell, dealt }] of batch.entries()) {
      for (const { facts, numbers } of drawn.pages[i]!.chains) {
        const key = chainKey(facts);
        if (history.chains.has(key) || dealt.has(key)) continue;
        // The expected answer is assigned before ranking, so the search cannot exploit a target's bias to one answer.
        const slot = ofCell[dealt.size % ofCell.length]!;
        dealt.add(key);
        pool.push({ facts, numbers, key, slot, atRandom: !draw.inTurn });
      }
    }
  }
  return pool;
}

/** Joins each item with its chain's profile, which has frontiers if `visited` is given. One that the graph lacks is left out. */
export async function withProfiles<T extends { facts: Fact[]; numbers?: number[] }, Joined>(
  items: T[],
  visited: Uint8Array | undefined,
  { settings: { graph, topics }, peers, signal }: Planning,
  join: (item: T, profile: ChainProfile, nodes: NodeProfile[]) => Joined,
): Promise<Joined[]> {
  const joined: Joined[] = [];
  for (const chunk of chunks(items, MAX_BATCH)) {
    await yieldToEventLoop();
    const chains = chunk.map(
      ({ facts, numbers }): Chain => ({
        $typeName: "halluhunter.kg.v1.Chain",
        facts: numbers ? [] : facts,
        numbers: numbers ?? [],
      }),
    );
    const request = { graph, topics, chains, ...(visited ? { visited } : { withoutFrontiers: true }) };
    const response = await peers.search.profileChains(request, { signal });
    for (const [i, profile] of response.chains.entries()) {
      const nodes = profile.nodes.map((place) => response.nodes[place]!);
      if (nodes.length > 0) joined.push(join(chunk[i]!, profile, nodes));
    }
  }
  return joined;
}
