import { mapInTurns } from "../../../libs/async.ts";
import { ignoring } from "../../../libs/errors.ts";
import { Ask } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { LookUpAlternativesRequest } from "../../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import type { GraphCache } from "../graph-cache.ts";
import { type Alternative, datedValues, MAX_FORMER, replacedValues } from "./former.ts";
import { siblingValues } from "./siblings.ts";

/** The values that could explain a wrong answer to each question. They are those of the fact that has the answer. */
export async function lookUpAlternatives(
  graphs: GraphCache,
  { graph: reference, earlierVersions, lookUps }: LookUpAlternativesRequest,
): Promise<{ former: Alternative[]; siblings: Alternative[] }[]> {
  const now = await graphs.graph(reference);
  const found = await mapInTurns(lookUps, ({ facts, ask, onlyWithFormer }) => {
    const backwards = ask === Ask.SUBJECT;
    const fact = now.findFact(facts.at(backwards ? 0 : -1)!);
    return { fact, backwards, onlyWithFormer, former: fact === undefined ? [] : datedValues(now, fact, backwards) };
  });
  // One version at a time, so that memory need not hold them all.
  for (const { version, replacedOn: since } of earlierVersions) {
    const then = await graphs.graph(`${reference.split("@")[0]}@${version}`).catch(ignoring("not_found"));
    if (!then) continue;
    await mapInTurns(found, ({ fact, backwards, former }) => {
      for (const value of fact === undefined ? [] : replacedValues(then, now, fact, backwards)) {
        if (!former.some(({ label }) => label === value.label)) former.push({ ...value, since, version });
      }
    });
  }
  const named = (values: Alternative[]): Alternative[] => values.filter(({ label }) => label).slice(0, MAX_FORMER);
  return mapInTurns(found, ({ fact, backwards, onlyWithFormer, former }) => {
    const isWanted = fact !== undefined && (former.length > 0 || !onlyWithFormer);
    return { former: named(former), siblings: isWanted ? named(siblingValues(now, fact, backwards)) : [] };
  });
}
