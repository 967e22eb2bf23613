// What each project spends on each target in a calendar month (UTC), and the operator's limits on that.
import { sql } from "kysely";
import { getOrAdd } from "../../../libs/collections.ts";
import { today } from "../../../libs/days.ts";
import type { Tables } from "../../../libs/db/database.ts";
import { budgetText } from "../../../libs/domain/budget.ts";
import { quote } from "../../../libs/errors.ts";
import type { Schema } from "../schema.ts";
import type { Registry } from "../targets/registry.ts";
import type { Meter } from "./account.ts";

/** Use is saved, and that of other replicas is read, this often. A crash loses at most this much from the month's count. */
const SYNC_MS = 1000;
const AMOUNTS = ["calls", "tokens", "cost"] as const;

export type MonthRow = Schema["gateway_months"];
export type Amounts = Pick<MonthRow, (typeof AMOUNTS)[number]>;

/** An empty project stands for all projects together, and an empty target for all targets. */
export interface Scope {
  project: string;
  target: string;
}

export interface MonthlyBudget extends Scope {
  limits: { [Name in keyof Amounts]?: number | undefined };
}

export const thisMonth = (): string => today().slice(0, 7);

const covers = (scope: Scope, { project, target }: Scope): boolean =>
  (!scope.project || scope.project === project) && (!scope.target || scope.target === target);

export function totalIn(scope: Scope, rows: MonthRow[]): Amounts {
  const total = { calls: 0, tokens: 0, cost: 0 };
  for (const row of rows) if (covers(scope, row)) for (const name of AMOUNTS) total[name] += row[name];
  return total;
}

/** The largest share of any of its limits that is used. */
export const shareUsed = ({ limits }: MonthlyBudget, used: Amounts): number =>
  Math.max(
    0,
    ...AMOUNTS.map((name) => (limits[name] === undefined ? 0 : limits[name] ? used[name] / limits[name] : 1)),
  );

function spentText({ project, target, limits }: MonthlyBudget): string {
  const whose = [project && `the project ${project}`, target && `the target ${quote(target)}`]
    .filter(Boolean)
    .join(" on ");
  return `The monthly budget of ${whose} (${budgetText(limits)}) is spent. Resume next month, or ask the server's operator to raise it.`;
}

export class Months {
  budgets: readonly MonthlyBudget[];
  readonly #tables: Tables<Schema>;
  readonly #registry: Registry;
  readonly #unsaved = new Map<string, MonthRow>();
  #known: { rows: MonthRow[]; at: number } = { rows: [], at: Number.NEGATIVE_INFINITY };
  #syncing: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(tables: Tables<Schema>, registry: Registry, budgets: readonly MonthlyBudget[]) {
    this.#tables = tables;
    this.#registry = registry;
    this.budgets = budgets;
  }

  /** `inner`, with the month's limits checked first and its use counted too. Every call to a model has such a meter. */
  meter(scope: Scope, inner: Meter): Meter {
    return {
      budget: inner.budget,
      admit: async () => {
        if (!this.#registry.isGranted(scope.target, scope.project))
          return `The target ${quote(scope.target)} is not granted to the project ${scope.project}. Ask the server's operator.`;
        const binding = this.budgets.filter((budget) => covers(budget, scope));
        if (binding.length > 0 && performance.now() - this.#known.at > SYNC_MS) await this.sync();
        const spent = binding.find((budget) => shareUsed(budget, this.#used(budget)) >= 1 - 1e-9);
        if (spent) return spentText(spent);
        // Counted before anything is awaited, so that calls made at once cannot all take the last place.
        this.#add(scope, { calls: 1 });
        let admitted = false;
        try {
          const refusal = await inner.admit();
          admitted = !refusal;
          return refusal;
        } finally {
          if (!admitted) this.#add(scope, { calls: -1 });
        }
      },
      add: (spend) => {
        this.#add(scope, { tokens: (spend.inputTokens ?? 0) + (spend.outputTokens ?? 0), cost: spend.cost ?? 0 });
        inner.add(spend);
      },
    };
  }

  /** A month's rows, with what this replica has used up to now. */
  async rows(month: string): Promise<MonthRow[]> {
    if (this.#timer) await this.sync();
    return this.#tables.execute((db) => db.selectFrom("gateway_months").selectAll().where("month", "=", month));
  }

  sync(): Promise<void> {
    this.#syncing ??= this.#sync().finally(() => {
      this.#syncing = undefined;
    });
    return this.#syncing;
  }

  async stop(): Promise<void> {
    await this.#syncing?.catch(() => {});
    if (this.#timer) await this.sync().catch(() => {});
  }

  #used(scope: Scope): Amounts {
    const month = thisMonth();
    return totalIn(
      scope,
      [...this.#known.rows, ...this.#unsaved.values()].filter((row) => row.month === month),
    );
  }

  #add({ project, target }: Scope, more: Partial<Amounts>): void {
    const month = thisMonth();
    const row = getOrAdd(this.#unsaved, `${month} ${project} ${target}`, () => ({
      month,
      project,
      target,
      calls: 0,
      tokens: 0,
      cost: 0,
    }));
    for (const name of AMOUNTS) row[name] += more[name] ?? 0;
    // If the store is down, the next call's use is saved with this one's.
    this.#timer ??= setTimeout(() => this.sync().catch(() => {}), SYNC_MS).unref();
  }

  async #sync(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    // In one order at every replica, so that two cannot wait on each other's locks.
    const saving = [...this.#unsaved.keys()].sort().map((key) => ({ key, row: { ...this.#unsaved.get(key)! } }));
    const sums = Object.fromEntries(
      AMOUNTS.map((name) => [name, sql.raw<number>(`gateway_months.${name} + excluded.${name}`)]),
    );
    const rows = await this.#tables.transaction(async (db) => {
      if (saving.length > 0) {
        await db
          .insertInto("gateway_months")
          .values(saving.map(({ row }) => row))
          .onConflict((conflict) => conflict.columns(["month", "project", "target"]).doUpdateSet(sums))
          .execute();
      }
      return db.selectFrom("gateway_months").selectAll().where("month", "=", thisMonth()).execute();
    });
    this.#known = { rows, at: performance.now() };
    for (const { key, row } of saving) {
      const left = this.#unsaved.get(key)!;
      for (const name of AMOUNTS) left[name] -= row[name];
      if (AMOUNTS.every((name) => left[name] === 0)) this.#unsaved.delete(key);
    }
  }
}
