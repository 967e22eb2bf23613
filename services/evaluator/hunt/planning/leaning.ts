// Gives a part of each later round to the facts that customers ask about. Round 0 stays random, since it is the estimate.
import { groupBy } from "../../../../libs/collections.ts";
import { MAX_CHECKED_FACTS } from "../../../../libs/domain/check-summary.ts";
import { invalid } from "../../../../libs/errors.ts";
import { Ask, type Question } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { AskedFact, HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { Random } from "../../../../libs/random.ts";
import { inRange } from "../../../../libs/rpc/validate.ts";
import type { Planning } from "./planning.ts";
import type { Slot } from "./slots.ts";
import type { Demand, Supply } from "./supply.ts";

export function checkLeaning({ leanTowards, rounds }: HuntSettings): AskedFact[] {
  inRange("The number of facts to lean towards", leanTowards.length, 0, MAX_CHECKED_FACTS);
  if (leanTowards.some(({ fact }) => !fact?.subject || !fact.relation))
    throw invalid("Each of lean_towards needs a fact with a subject and a relation.");
  if (leanTowards.length > 0 && rounds === 1)
    throw invalid("Round 0 is always random, so leaning needs at least 2 rounds.");
  return leanTowards;
}

/** Questions for up to half of each type's slots. A fact that is asked for twice as often is twice as likely to come first. */
export async function leaningQuestions(
  slots: Slot[],
  seed: string,
  supply: Supply,
  { settings, history }: Planning,
): Promise<Question[]> {
  const random = new Random(seed, "leaning");
  const demands = [...groupBy(slots, ({ type }) => type)].flatMap(([type, ofType]): Demand[] => {
    const facts = settings.leanTowards
      .filter(({ fact }) => !history.hasAsked(type, [fact!]))
      .map(({ fact, times }) => ({
        fact: fact!,
        wait: -Math.log((random.below(2 ** 30) + 1) / 2 ** 30) / (times || 1),
      }))
      .sort((a, b) => a.wait - b.wait);
    return ofType
      .filter(({ hops, ask }) => hops === 1 && ask === Ask.OBJECT)
      .slice(0, Math.min(Math.ceil(ofType.length / 2), facts.length))
      .map((slot, i) => ({
        slot,
        source: { subjects: [facts[i]!.fact.subject], relations: [facts[i]!.fact.relation] },
      }));
  });
  return (await supply.fill(demands)).filter((question) => question !== undefined);
}
