// "Did you mean" suggestions for mistyped names.
import { distance } from "fastest-levenshtein";
import { quote } from "../errors.ts";

const MAX_CHARS = 200;

/** The known name that differs by a few letters at most, if there is one. */
export function nearest(given: string, known: Iterable<string>): string | undefined {
  if (given.length > MAX_CHARS) return undefined;
  const typed = given.toLowerCase();
  let [best, least] = [undefined as string | undefined, Math.min(Math.ceil(typed.length / 3), 3) + 1];
  for (const name of known) {
    if (Math.abs(name.length - typed.length) >= least) continue;
    const apart = distance(typed, name.toLowerCase());
    if (apart < least) [best, least] = [name, apart];
  }
  return best;
}

export const didYouMean = (name: string | undefined): string | undefined =>
  name ? `Did you mean ${quote(name)}?` : undefined;
