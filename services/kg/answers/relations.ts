import { foldName, mentions } from "../../../libs/text/names.ts";
import { nearest } from "../../../libs/text/nearest.ts";
import type { Relation } from "../graph/content.ts";

/** "price" stands for "price" and "sale price" alike. A column's heading may add a unit, as in "Price (EUR)". */
export function findRelations(
  relations: Pick<Relation, "id" | "label">[],
  name: string,
): { ids: string[]; nearest: string } {
  const matching = (folded: string): string[] =>
    relations.flatMap(({ id, label }) => (foldName(id) === folded || mentions(foldName(label), folded) ? id : []));
  const ids = [name, name.replace(/\(.*\)/, "")]
    .map((each) => matching(foldName(each)))
    .find(({ length }) => length > 0);
  return {
    ids: ids ?? [],
    nearest:
      (!ids &&
        nearest(
          name,
          relations.map(({ label }) => label),
        )) ||
      "",
  };
}
