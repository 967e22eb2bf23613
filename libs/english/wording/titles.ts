// Titles of works, which a reader could take for a place, a person or another work.
import type { Node } from "../../proto/halluhunter/kg/v1/chain_pb.ts";

const WORK =
  /\b(television series|tv series|mini-?series|sitcom|video game|film|album|song|single|novel|novella|short story|poem|play|musical|book|manga|painting|sculpture|opera|episode|(literary|written) work)$/i;

/** "1982 American musical film" in "1982 American musical film directed by John Huston". */
const headOf = (description: string): string =>
  description.replace(
    /( (by|of|from|in|on|about|based|directed|written|created|produced|starring|that|which)\b|,| \().*/,
    "",
  );

/** "1982 film" or "play", or nothing if the node is not a work. */
export function workKind({ types, description, year }: Node, withYear: boolean): string | undefined {
  const described = WORK.exec(headOf(description))?.[1];
  const typed = types.map((type) => WORK.exec(type)?.[1]).find(Boolean);
  // A description may say "novel" where the type is "literary work", but a person's may end in "film" too.
  const kind =
    typed && !typed.endsWith("work") ? typed : typed || types.length === 0 ? (described ?? typed) : undefined;
  return kind && withYear && year ? `${year} ${kind}` : kind;
}

/** The year in "2001 film by Michael Cuesta" or "American television series (1993–2001)". */
export const yearIn = (description: string): number =>
  Number(/(?:^|\()(1[5-9]\d\d|20\d\d)\b/.exec(description)?.[1] ?? 0);
