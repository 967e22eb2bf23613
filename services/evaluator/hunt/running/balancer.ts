import type { Context } from "../context.ts";
import type { Unfinished } from "../store/hunts.ts";
import { checkIn, checkOut } from "../store/replicas.ts";
import { isGone } from "./owner.ts";

const CHECK_IN_MS = 2000;
/** A replica that has been silent for this long is given no hunt. One that is given a hunt has this long to take it. */
const FRESH_MS = 5000;
const MAX_MOVES = 100;

/** Hands hunts to the replicas that have the fewest. The gateway's stored replies keep a move from buying any twice. */
export class Balancer {
  readonly #context: Context;
  #checkedAt = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  async balance(unfinished: Unfinished[], mayMove: (id: string) => boolean): Promise<void> {
    const { tables, hunts, bus, owner, changes } = this.#context;
    if (Date.now() - this.#checkedAt < CHECK_IN_MS) return;
    this.#checkedAt = Date.now();
    const others = (await checkIn(tables, owner, bus.id, FRESH_MS))
      .filter((other) => other !== owner && !isGone(other))
      .map((name) => ({ name, load: unfinished.filter((hunt) => hunt.owner === name).length }));
    const own = unfinished.filter((hunt) => hunt.owner === owner);
    let load = own.length;
    for (const { id } of own.filter((hunt) => mayMove(hunt.id)).slice(0, MAX_MOVES)) {
      const [least] = others.sort((a, b) => a.load - b.load);
      // A small difference is left alone, since a new owner reads the hunt's history again.
      if (!least || load - least.load <= Math.max(1, load / 10)) return;
      if (!mayMove(id) || !(await hunts.adopt(id, owner, least.name, FRESH_MS))) continue;
      changes.tell(id);
      load--;
      least.load++;
    }
  }

  leave(): Promise<void> {
    return checkOut(this.#context.tables, this.#context.owner);
  }
}
