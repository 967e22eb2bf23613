import { atMost, sleep } from "../../../../libs/async.ts";
import { messageOf } from "../../../../libs/errors.ts";
import { DeletionService } from "../../../../libs/proto/halluhunter/evaluator/v1/deletion_pb.ts";
import { implement } from "../../../../libs/rpc/route.ts";
import type { Service } from "../../../../libs/service.ts";
import type { Context } from "../context.ts";
import { Deleter, PURGE_WAIT_MS } from "./deleter.ts";
import { Deletions } from "./store.ts";

const RETRY_MS = 10_000;
const RETENTION_MS = 3_600_000;
/** A sweep can be left unfinished: the next one takes it up. */
const STOP_WAIT_MS = 5000;

export interface Retention {
  /** Where commands keep a folder for each hunt, if on this machine. */
  huntsFolder?: string | undefined;
  /** Hunts that ended longer ago are deleted. */
  days?: number | undefined;
}

/** `sweeps` enables automatic deletion, for servers. A command deletes only what it is asked to. */
export function createDeletion(
  context: Context,
  retention: Retention,
  sweeps: boolean,
): Required<Omit<Service, "check" | "measure">> {
  const { log, tables, peers } = context;
  const deleter = new Deleter(context, new Deletions(context), retention.huntsFolder);
  const stopping = new AbortController();
  let sweeping = Promise.resolve();

  async function retain(days: number): Promise<void> {
    for await (const { id, kept } of deleter.deleteOld(
      days,
      { caller: "retention rule", note: "", expired: true },
      false,
    )) {
      if (!kept) log.info({ hunt: id }, "Deleted under the retention rule");
      if (stopping.signal.aborted) return;
    }
  }

  async function tendPartitions(): Promise<void> {
    await tables.partitions.tend("evaluator_outcomes", retention.days);
    await peers.seals.tendPartitions({ retentionDays: retention.days ?? 0 }, { timeoutMs: PURGE_WAIT_MS });
  }

  async function sweep(): Promise<void> {
    for (let retainedAt = 0; !stopping.signal.aborted; await sleep(RETRY_MS, stopping.signal)) {
      try {
        await deleter.finish();
        if (Date.now() - retainedAt < RETENTION_MS) continue;
        if (retention.days) await retain(retention.days);
        retainedAt = Date.now();
        await tendPartitions();
      } catch (error) {
        log.warn({}, messageOf(error));
      }
    }
  }

  const route = implement(DeletionService, {
    async deleteHunt({ id, note, dryRun }, { caller }) {
      await deleter.delete({ id, caller, note }, dryRun);
      return {};
    },
    deleteOldHunts: ({ olderThanDays, note, dryRun }, { caller, project }) =>
      deleter.deleteOld(olderThanDays, { caller, note }, dryRun, project),
  });
  return {
    routes: [route],
    start() {
      if (sweeps) sweeping = sweep();
    },
    async stop() {
      stopping.abort();
      await atMost(STOP_WAIT_MS, sweeping);
    },
  };
}
