import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Hunt } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";

/** A key that is equal for two hunts whose round 0 has the same questions. */
function drawOf({ manifest }: Hunt): string {
  const { graph, topics, types, hops, ask, seed } = manifest!.settings!;
  return manifest!.suite?.version ?? JSON.stringify([graph, topics, types, hops, ask, seed]);
}

const sameModel = (a: Hunt, b: Hunt): boolean => a.manifest!.targetModel === b.manifest!.targetModel;
const sameName = (a: Hunt, b: Hunt): boolean => a.manifest!.settings!.target === b.manifest!.settings!.target;
export const sameTarget = (a: Hunt, b: Hunt): boolean => sameModel(a, b) && sameName(a, b);

/**
 * Pairs hunt `id` with the nearest run that asked the same questions: of the same target if there is one, and earlier
 * rather than later. A is always the earlier of the two, so that a fall reads as a fall. `hunts` has the newest first.
 */
export function defaultPair(id: string, hunts: Hunt[]): { a: string; b: string } {
  const at = hunts.findIndex((hunt) => hunt.id === id);
  const own = hunts[at];
  if (!own) return { a: "", b: id };
  const nearest = [...hunts.slice(at + 1), ...hunts.slice(0, at).reverse()].filter(
    (hunt) => hunt.state === HuntState.FINISHED && drawOf(hunt) === drawOf(own),
  );
  const [partner] = [sameTarget, sameName, sameModel, () => true].flatMap((alike) =>
    nearest.filter((hunt) => alike(hunt, own)),
  );
  return partner && hunts.indexOf(partner) < at ? { a: id, b: partner.id } : { a: partner?.id ?? "", b: id };
}
