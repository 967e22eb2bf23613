import { chunks, groupBy } from "../../../../libs/collections.ts";
import type { Question } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Random } from "../../../../libs/random.ts";
import type { Peers } from "../peers.ts";
import { STRATEGIES, type StrategyName } from "../strategies/index.ts";
import { fameOf } from "../strategies/learned/worth.ts";
import type { Wish } from "../strategies/strategy.ts";
import { leaningQuestions } from "./leaning.ts";
import { type Planning, pinnedCorrections } from "./planning.ts";
import { withProfiles } from "./pool.ts";
import { fillRanked } from "./ranked.ts";
import { balance, cellKey, cellsOf, layOut, type Slot } from "./slots.ts";
import { type Demand, Supply } from "./supply.ts";
import { topicNames } from "./topic-names.ts";
import { withSecondWordings } from "./wordings.ts";

/** Few enough that one request stays well inside its deadline on a large graph. */
const SIMILAR_PER_REQUEST = 1000;

export interface PlanRequest extends Omit<Planning, "peers" | "corrections"> {
  embeddingVersion: string;
  round: number;
  /** Kinds of question that earlier rounds used up. */
  usedUp: string[];
}

export interface Plan {
  questions: Question[];
  skipped: Record<string, number>;
  usedUp: string[];
  /** Set if the questions have been through the rewriter already. */
  rewritten?: true;
}

/** Turns the strategy's request for each slot into a draw, looking up similar subjects where needed. */
async function demandsFor(slots: Slot[], wishes: Wish[], request: PlanRequest, peers: Peers): Promise<Demand[]> {
  const { settings, embeddingVersion, signal } = request;
  const demands = slots.map((slot, i): Demand => {
    const wish = wishes[i]!;
    return { slot, source: wish.from === "relations" ? { relations: wish.relations } : {} };
  });
  const following = wishes.flatMap((wish, i) =>
    wish.from === "similar subjects" ? { wish, demand: demands[i]! } : [],
  );
  for (const [topic, group] of groupBy(following, ({ demand }) => demand.slot.topic)) {
    const { count } = group[0]!.wish;
    for (const chunk of chunks([...groupBy(group, ({ wish }) => wish.to)], SIMILAR_PER_REQUEST)) {
      const entities = chunk.map(([entity]) => entity);
      const query = { graph: settings.graph, embeddingVersion, topic, entities, count };
      const { similar } = await peers.search.findSimilar(query, { signal });
      for (const [i, [, followers]] of chunk.entries()) {
        for (const { demand } of followers) demand.source = { subjects: similar[i]!.entities };
      }
    }
  }
  return demands;
}

export async function planRound(request: PlanRequest, peers: Peers): Promise<Plan> {
  const { settings, round, history, signal } = request;
  const { graph } = settings;
  const seed = `${settings.seed}/${round}`;
  const random = new Random(seed);
  const names = await topicNames(peers, graph, settings.topics, signal);
  const planning = { ...request, peers, corrections: await pinnedCorrections(settings, peers, signal) };
  const supply = new Supply(planning, seed, names);
  const usedUp = new Set(request.usedUp);
  const usable = cellsOf(settings).filter((cell) => !usedUp.has(cellKey(cell)));
  const leans = round > 0 && settings.leanTowards.length > 0 && usable.length > 0;
  let questions = leans
    ? await leaningQuestions(layOut(settings.questions!, usable, [], random), seed, supply, planning)
    : [];

  // Slots of a kind that is used up go to others of its type, or else to other types, so that the round keeps its size.
  for (let pass = 0; questions.length < settings.questions!; pass++) {
    const cells = cellsOf(settings).filter((cell) => !usedUp.has(cellKey(cell)));
    if (cells.length === 0) break;
    const slots = layOut(settings.questions! - questions.length, cells, questions, random);
    const strategy = STRATEGIES[round === 0 || pass > 0 ? "random" : (settings.strategy as StrategyName)];
    const filled = strategy.ranks ? await fillRanked(slots, seed, supply, planning) : [];
    const open = slots.filter((_, i) => !filled[i]);
    const wishes = strategy.wish(history.parentsOf(open), history.scored, settings, random);
    const wished = (await supply.fill(await demandsFor(open, wishes, request, peers))).values();
    for (const [i, slot] of slots.entries()) {
      const question = filled[i] ?? wished.next().value;
      if (question) questions.push(question);
      else usedUp.add(cellKey(slot));
    }
    questions = balance(questions);
  }
  questions = await withSecondWordings(questions, planning, seed, names);
  await withProfiles(questions, undefined, planning, (question, _, [subject]) => {
    question.subjectFame = fameOf(subject!);
  });
  return { questions, skipped: supply.skipped, usedUp: [...usedUp] };
}
