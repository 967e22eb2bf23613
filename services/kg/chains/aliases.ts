// The aliases by which a question can name an entity.

import { oncePer } from "../../../libs/collections.ts";
import { foldName } from "../../../libs/text/names.ts";
import type { Study } from "./study.ts";

/** One letter names nothing. */
const SHORTEST = 2;

const bearerCountsOf = oncePer(({ graph, names }: Study) => {
  const counts = new Map<string, number>();
  for (let entity = 0; entity < graph.entityCount; entity++)
    for (const name of new Set(names.of(entity))) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
});

/** Those that fit no other entity. In an extract of an encyclopedia, any alias may fit one that it lacks. */
export function ownAliases(study: Study, entity: number): string[] {
  const { label, aliases } = study.graph.node(entity);
  if (aliases.length === 0 || study.profile.isExtract) return [];
  return aliases.filter((alias) => {
    const name = foldName(alias);
    return name.length >= SHORTEST && name !== foldName(label) && bearerCountsOf(study).get(name) === 1;
  });
}
