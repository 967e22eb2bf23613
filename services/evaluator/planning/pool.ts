// Draws the chains that `learned` chooses among. Their number depends on the slots, and never on the graph.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { chunks, chunksByWeight, getOrAdd, groupBy } from "../../../libs/collections.ts";
import { chainKey } from "../../../libs/domain/question.ts";
import type { Fact } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { DrawSchema } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { MAX_BATCH } from "../../../libs/rpc/validate.ts";
import type { Profiled } from "../strategies/learned/features.ts";
import type { Lesson } from "./history.ts";
import type { Planning } from "./planning.ts";
import { cellKey, type Slot } from "./slots.ts";
import { needOf } from "./supply.ts";

export const TUNE = { POOL: 8000, MOST_PER_SLOT: 40, RANDOM: 0.4, TURN: 0.3, REL: 0.2, SUBJ: 0.1 };
const MOST_LEADS = 200;

export interface Drawn {
  facts: Fact[];
  key: string;
  /** Stands for all the slots of its kind and expected answer. */
  slot: Slot;
  atRandom: boolean;
}

/** The relations whose questions have gone wrong more often than most, and the subjects of the latest errors. */
function leadsOf(lessons: Lesson[]): { relations: string[]; subjects: string[] } {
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
  { settings, history, peers, signal }: Planning,
): Promise<Drawn[]> {
  const { relations, subjects } = leadsOf(history.lessons);
  const sources = [
    { share: TUNE.RANDOM },
    { share: TUNE.TURN, inTurn: true },
    ...(relations.length > 0 ? [{ share: TUNE.REL, relations, inTurn: true }] : []),
    ...(subjects.length > 0 ? [{ share: TUNE.SUBJ, subjects, inTurn: true }] : []),
  ];
  const perSlot = Math.min(TUNE.POOL / slots.length, TUNE.MOST_PER_SLOT);
  const pages = [...groupBy(slots, cellKey)].flatMap(([cell, ofCell]) => {
    const { topic, hops } = ofCell[0]!;
    const dealt = new Map<string, Slot>();
    return sources.flatMap(({ share, ...source }, i) => {
      const size = Math.ceil(share * perSlot * ofCell.length);
      return Array.from({ length: Math.ceil(size / MAX_BATCH) }, (_, page) => {
        const offset = page * MAX_BATCH;
        const place = { seed: `${seed}/${cell}/${i}`, offset, count: Math.min(size - offset, MAX_BATCH) };
        const draw = { ...source, ...place, topic, hops, need: needOf(ofCell[0]!, true) } satisfies MessageInitShape<
          typeof DrawSchema
        >;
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
      for (const { facts } of drawn.pages[i]!.chains) {
        const key = chainKey(facts);
        if (history.chains.has(key) || dealt.has(key)) continue;
        // Its answer is dealt before it is ranked, so no chain can be given the answer that the target leans against.
        const slot = getOrAdd(dealt, key, () => ofCell[dealt.size % ofCell.length]!);
        pool.push({ facts, key, slot, atRandom: !("inTurn" in draw) });
      }
    }
  }
  return pool;
}

/** Each item with its chain's profile. One whose chain the graph lacks is left out. */
export async function withProfiles<T extends { facts: Fact[] }>(
  items: T[],
  visited: Uint8Array,
  { settings: { graph, topics }, peers, signal }: Planning,
): Promise<(T & Pick<Profiled, "profile" | "nodes">)[]> {
  const profiled = [];
  for (const chunk of chunks(items, MAX_BATCH)) {
    const chains = chunk.map(({ facts }) => ({ facts }));
    const response = await peers.search.profileChains({ graph, topics, visited, chains }, { signal });
    for (const [i, profile] of response.chains.entries()) {
      const nodes = profile.nodes.map((place) => response.nodes[place]!);
      if (nodes.length > 0) profiled.push({ ...chunk[i]!, profile, nodes });
    }
  }
  return profiled;
}
