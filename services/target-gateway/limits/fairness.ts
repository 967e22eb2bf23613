// A target's slots and its rate limit are shared evenly among projects, and each project's share among its jobs.
import { getOrAdd, groupBy, sum } from "../../../libs/collections.ts";

/** Whose call it is. The job is a hunt, or other work that has an id. */
export interface Sharer {
  project: string;
  job: string;
}

/** With many hunts for few slots, each gets this many in its turn, since storing a reply costs less beside others of its hunt. */
const SLOTS_PER_TURN = 8;

interface Share {
  slots: number;
  servedAt: number;
}

const neediest = <T extends Share>(shares: Iterable<T>): T =>
  [...shares].reduce((best, each) => ((each.slots - best.slots || each.servedAt - best.servedAt) < 0 ? each : best));

/** Hands out `free` slots. Whoever holds the fewest goes first, and among equals whoever was served longest ago. */
export function shareSlots<Hunt extends { project: string; servedAt: number }>(
  free: number,
  hunts: Hunt[],
  heldBy: (hunt: Hunt) => number,
  needOf: (hunt: Hunt) => number,
): Map<Hunt, number> {
  if (free <= 0) return new Map();
  const wanting = hunts.filter((hunt) => needOf(hunt) > 0);
  if (sum(wanting.map(needOf)) <= free) return new Map(wanting.map((hunt) => [hunt, needOf(hunt)]));
  const projects = new Set(
    [...groupBy(hunts, ({ project }) => project).values()]
      .map((own) => ({
        slots: sum(own.map(heldBy)),
        servedAt: own.reduce((last, { servedAt }) => Math.max(last, servedAt), 0),
        wanting: new Set(
          own
            .filter((hunt) => needOf(hunt) > 0)
            .map((hunt) => ({ hunt, slots: heldBy(hunt), servedAt: hunt.servedAt })),
        ),
      }))
      .filter(({ wanting }) => wanting.size > 0),
  );
  const turn = wanting.length > Math.max(free / 2, SLOTS_PER_TURN) ? SLOTS_PER_TURN : 1;
  const given = new Map<Hunt, number>();
  for (let left = free; left > 0 && projects.size > 0; ) {
    const project = neediest(projects);
    const share = neediest(project.wanting);
    const before = given.get(share.hunt) ?? 0;
    const need = needOf(share.hunt) - before;
    // A turn never takes all that is left from the other projects.
    const slots = Math.min(turn, need, Math.ceil(left / projects.size));
    given.set(share.hunt, before + slots);
    [left, share.slots, project.slots] = [left - slots, share.slots + slots, project.slots + slots];
    if (slots === need) project.wanting.delete(share);
    if (project.wanting.size === 0) projects.delete(project);
  }
  return given;
}

/** One item of each list in turn, until all have run out. */
function interleave<T>(lists: T[][]): T[] {
  const items: T[] = [];
  for (let i = 0, left = lists; left.length > 0; left = left.filter(({ length }) => length > i)) {
    for (const list of left) items.push(list[i]!);
    i++;
  }
  return items;
}

/** Calls that wait for a rate limit. Projects take turns, and within each its jobs do. */
export class FairQueue<T extends { sharer: Sharer }> {
  /** A map keeps the order of its keys, and whoever was served last is at the end. */
  readonly #projects = new Map<string, Map<string, Set<T>>>();

  get isEmpty(): boolean {
    return this.#projects.size === 0;
  }

  add(item: T): void {
    const jobs = getOrAdd(this.#projects, item.sharer.project, () => new Map<string, Set<T>>());
    getOrAdd(jobs, item.sharer.job, () => new Set<T>()).add(item);
  }

  /** Takes an item out, and sends its job and its project to the back. */
  delete(item: T): void {
    const { project, job } = item.sharer;
    const jobs = this.#projects.get(project);
    const items = jobs?.get(job);
    if (!jobs || !items?.delete(item)) return;
    jobs.delete(job);
    if (items.size > 0) jobs.set(job, items);
    this.#projects.delete(project);
    if (jobs.size > 0) this.#projects.set(project, jobs);
  }

  inTurn(): T[] {
    return interleave(
      [...this.#projects.values()].map((jobs) => interleave([...jobs.values()].map((items) => [...items]))),
    );
  }
}
