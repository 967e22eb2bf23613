// What a page shows is kept in its address, so that a reload, a link and the Back button all lead to it.
import { Cell, useCell } from "./cell.ts";
import { type Place, placeOf } from "./links.ts";

const hash = new Cell(location.hash);
addEventListener("hashchange", () => hash.set(location.hash));

/** Call it after the address was changed with no event, as by `history.replaceState`. */
export const readAddress = (): void => hash.set(location.hash);

export const usePlace = (): Place => placeOf(useCell(hash));
export const useChoices = (): URLSearchParams => usePlace().choices;

/** Undefined unless it is a whole number that the API can take. */
export const wholeNumber = (text: string | null): number | undefined =>
  /^\d{1,9}$/.test(text ?? "") ? Number(text) : undefined;

/** How many of a list's items come before this page. */
export const useSkip = (): number => wholeNumber(useChoices().get("skip")) ?? 0;

/** Changes some of this page's choices. An empty value removes one. With `replace`, Back passes over the change. */
export function choose(changes: Record<string, string>, replace = false): void {
  const { choices } = placeOf(location.hash);
  for (const [name, value] of Object.entries(changes)) {
    if (value) choices.set(name, value);
    else choices.delete(name);
  }
  const address = `${location.hash.split("?")[0] || "#/"}${choices.size > 0 ? `?${choices}` : ""}`;
  if (replace) location.replace(address);
  else location.assign(address);
  readAddress();
}
