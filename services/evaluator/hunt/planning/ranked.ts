// Fills slots for `learned`: fits a model to the verdicts, ranks a pool, makes questions of the best, and chooses.
import { chunks, groupBy, sum } from "../../../../libs/collections.ts";
import { Authority, type Question } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { kindKey, Suspicion } from "../results/suspicion.ts";
import { choose, type HuntSoFar } from "../strategies/learned/choose.ts";
import { ErrorModel } from "../strategies/learned/model.ts";
import type { Candidate } from "../strategies/learned/pace.ts";
import { callsByRelation, interestIn } from "../strategies/learned/worth.ts";
import type { Planning } from "./planning.ts";
import { type Drawn, drawPool, leadsOf, withProfiles } from "./pool.ts";
import { type Slot, slotKey } from "./slots.ts";
import type { Supply } from "./supply.ts";

/** A larger round is chosen in parts, each from a pool of its own. */
const SLOTS_PER_POOL = 1000;
/** Make this many fair questions per slot, so that the final selection has some choice. */
const SPARE = 1.25;

type Ranked = Omit<Drawn, "numbers"> & Candidate & { question: Question | undefined };

/** Makes questions from the top of the pool, going further down while too few are fair. */
async function shortlist(
  pool: Ranked[],
  quotas: Map<string, number>,
  standing: HuntSoFar,
  supply: Supply,
): Promise<(Ranked & { question: Question })[]> {
  const fair: (Ranked & { question: Question })[] = [];
  const lacking = new Map([...quotas].map(([group, quota]) => [group, Math.ceil(SPARE * quota)]));
  for (let untried = pool, stride = 1; ; stride *= 2) {
    const wanted = new Map([...lacking].map(([group, count]) => [group, Math.max(count, 0) * stride]));
    const best = new Set(choose(untried, wanted, standing));
    if (best.size === 0) return fair;
    // Refutable chains only, so that Yes and No come from the same chains and a bias to either cannot be exploited.
    const made = await supply.make([...best], true);
    for (const [i, candidate] of [...best].entries()) {
      if (!made[i]) continue;
      fair.push(Object.assign(candidate, { question: made[i] }));
      lacking.set(candidate.group, lacking.get(candidate.group)! - 1);
    }
    const keys = new Set(fair.map(({ key }) => key));
    untried = untried.filter((each) => !best.has(each) && !keys.has(each.key) && lacking.get(each.group)! > 0);
  }
}

/** A question for each slot; or none, where the pool had too few. */
export async function fillRanked(
  slots: Slot[],
  seed: string,
  supply: Supply,
  planning: Planning,
): Promise<(Question | undefined)[]> {
  const { settings, history, peers, signal } = planning;
  const { visited, coverage = 1, undirectedCoverage = 1 } = await history.covered.measure(settings, peers, signal);
  // People do ask about the numbered items and figures in a user's own graph.
  const interest = settings.judge?.appeal?.authority === Authority.PUBLIC ? interestIn : () => 1;
  const lessons = await withProfiles(
    history.lessons,
    undefined,
    planning,
    ({ facts, type, ask, expected, blame }, profile, nodes) => ({
      ...{ facts, type, ask, expected, profile, nodes },
      blame: blame * interest(nodes, ask),
    }),
  );
  const model = new ErrorModel(lessons);
  const suspicion = new Suspicion();
  for (const { facts, type, ask, expected, blame } of lessons)
    suspicion.add(facts.at(-1)!.relation, kindKey(type, facts.length, ask, expected), blame);
  const [callsOf, suspects] = [callsByRelation(history.spending), suspicion.suspects()];
  const leads = leadsOf(history.lessons);
  const taken = new Set<string>();
  const filled: (Question | undefined)[] = [];
  for (const part of chunks(slots, SLOTS_PER_POOL)) {
    const drawn = (await drawPool(part, `${seed}/${filled.length}`, leads, planning)).filter(
      ({ key }) => !taken.has(key),
    );
    const pool = await withProfiles(
      drawn,
      visited,
      planning,
      ({ facts, key, slot, atRandom }, profile, nodes): Ranked => {
        const chance = model.chance({ facts, type: slot.type, ask: slot.ask, profile, nodes });
        const { relation } = facts.at(-1)!;
        const worth = (chance * profile.weight * interest(nodes, slot.ask)) / callsOf(relation);
        return {
          facts,
          key,
          slot,
          atRandom,
          nodes,
          group: slotKey(slot),
          chance,
          worth,
          suspect: suspects.has(relation),
          question: undefined,
        };
      },
    );
    const quotas = new Map([...groupBy(part, slotKey)].map(([group, { length }]) => [group, length]));
    const standing = {
      coverage: { directed: coverage, undirected: undirectedCoverage },
      errors: history.errors,
      errorRate: sum(lessons.map(({ blame }) => blame)) / lessons.length,
      sample: pool.filter(({ atRandom }) => atRandom),
    };
    const chosen = choose(await shortlist(pool, quotas, standing, supply), quotas, standing);
    for (const { key, question } of chosen) {
      taken.add(key);
      supply.claim(question);
    }
    const byGroup = groupBy(chosen, ({ group }) => group);
    for (const slot of part) filled.push(byGroup.get(slotKey(slot))?.shift()?.question);
  }
  return filled;
}
