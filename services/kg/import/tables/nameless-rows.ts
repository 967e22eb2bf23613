// A row without a name may go on from the row above, as the variants in a shop's export do.
import { getOrAdd } from "../../../../libs/collections.ts";
import { quote } from "../../../../libs/errors.ts";
import { tidy } from "../../graph/labels.ts";
import { BadValue } from "../job.ts";
import type { Surveyed } from "./guess.ts";
import { cellOf, type Joined, knownCell } from "./same-name.ts";
import { filled } from "./table.ts";

export const TOTAL = /^(grand |sub)?total:?$/i;

interface Compared {
  heading: string;
  place: number;
}

/** Near enough to check a sum, under either decimal mark. */
const figureOf = (cell = ""): number =>
  Number(
    cell
      .replace(/[^\d.,-]/g, "")
      .replace(/[.,](?=\d{3}\b)/g, "")
      .replace(",", "."),
  );

/** Follows one pass over a table's rows. */
export class NamelessRows {
  /** By key, the places in which a nameless row below has another value, so that neither stands for the thing. */
  readonly varying = new Map<string, Set<number>>();
  readonly #key: Surveyed | Joined;
  readonly #name: Surveyed;
  readonly #columns: Compared[];
  readonly #all: Surveyed[];
  readonly #joined: boolean;
  #above: string[] | undefined;

  constructor(key: Surveyed | Joined, name: Surveyed | Joined, all: Surveyed[], compared: Compared[]) {
    [this.#key, this.#all, this.#columns, this.#joined] = [key, all, compared, "parts" in name];
    this.#name = "parts" in name ? all.find(({ place }) => place === name.parts[0])! : name;
  }

  /** Whether a row is nameless. It is a bad row if it also disagrees with the named row above it. */
  isNameless(cells: string[]): boolean {
    const above = this.#above;
    const key = knownCell(cellOf(cells, this.#key));
    const name = knownCell(cells[this.#name.place]);
    const sharesFirstCell = this.#key.place !== 0 && knownCell(cells[0]) !== "" && cells[0] === above?.[0];
    if (key && (name || !(this.#joined || sharesFirstCell))) {
      this.#above = cells;
      return false;
    }
    if (name) this.#above = undefined;
    if (name || !above || filled(cells) === 1 || this.#isTotal(cells)) return true;
    const differing = this.#columns.filter(({ place }) => {
      const [own, other] = [knownCell(cells[place]), knownCell(above[place])];
      return own && other && own.toLowerCase() !== other.toLowerCase();
    });
    if (differing.length === 0) return true;
    const places = getOrAdd(this.varying, knownCell(cellOf(above, this.#key)), () => new Set());
    for (const { place } of differing) places.add(place);
    const headings = differing.slice(0, 4).map(({ heading }) => quote(heading));
    throw new BadValue(
      `the row has no ${quote(this.#name.heading)}, so it may be a variant of ${quote(knownCell(above[this.#name.place]))} ` +
        `above it, from which it differs in ${headings.join(", ")}. Give it a name of its own, or delete it.`,
    );
  }

  /** Whether it says so, or has a figure that is the sum of the others in its column. */
  #isTotal(cells: string[]): boolean {
    if (cells.some((cell) => TOTAL.test(tidy(cell)))) return true;
    if (cells.some((cell) => /^\s*\p{L}/u.test(cell))) return false;
    return this.#all.some(({ place, sample }) => {
      const figure = figureOf(cells[place]);
      if (!figure || sample.length < 4 || sample.at(-1) !== cells[place]) return false;
      return Math.abs(sample.reduce((sum, cell) => sum + figureOf(cell), 0) - 2 * figure) < 0.01;
    });
  }
}
