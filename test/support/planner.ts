// Plans hunts with the real kg and question-gen, and takes the verdicts from a function: no target, judge or bus.

import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { embeddedMode } from "../../apps/runtime/embedded.ts";
import { assemble } from "../../apps/runtime/system.ts";
import { retryOnOutage } from "../../libs/async.ts";
import {
  Authority,
  type Question,
  type Record,
  RecordSchema,
  type Verdict,
  VerdictKind,
  VerdictSchema,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { HuntSettingsSchema } from "../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { silentLog } from "../../libs/telemetry/log.ts";
import { resolveSettings } from "../../services/evaluator/hunt/manifest.ts";
import { connectPeers, type Peers } from "../../services/evaluator/hunt/peers.ts";
import { History } from "../../services/evaluator/hunt/planning/history.ts";
import { planRound } from "../../services/evaluator/hunt/planning/plan.ts";
import { scratch } from "./processes.ts";

export type Settings = MessageInitShape<typeof HuntSettingsSchema>;

export interface PlayedRound {
  records: Record[];
  coverage: number | undefined;
  undirectedCoverage: number | undefined;
  /** What planning it took. */
  wallMs: number;
  cpuMs: number;
}

export interface Planner {
  peers: Peers;
  importFolder(name: string, folder: string, authority?: Authority): Promise<void>;
  /** Ends early when a round is empty. `earlier` holds the records of earlier hunts. */
  play(settings: Settings, judge: (question: Question) => Verdict, earlier?: Record[]): Promise<PlayedRound[]>;
  close(): Promise<void>;
}

export const verdictOf = (wrong: boolean): Verdict =>
  create(VerdictSchema, { kind: wrong ? VerdictKind.INCORRECT : VerdictKind.CORRECT });

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export async function openPlanner(dataDir: string = scratch()): Promise<Planner> {
  const tuning = { log: silentLog, graphMemoryMb: 4096 };
  const system = await assemble(["kg", "question-gen", "audit"], embeddedMode(dataDir, silentLog), tuning);
  const peers = connectPeers(system.transport);
  const { signal } = new AbortController();
  return {
    peers,
    close: () => system.stop(),

    async importFolder(name, folder, authority = Authority.UNSPECIFIED) {
      async function* files(): AsyncIterable<{ name: string; file: string; data: Uint8Array; authority: Authority }> {
        for (const file of readdirSync(folder).filter((each) => each.includes(".tsv")))
          yield { name, file, authority, data: await readFile(join(folder, file)) };
      }
      await peers.graphs.importGraph(files());
    },

    async play(given, judge, earlier = []) {
      const settings = await resolveSettings(create(HuntSettingsSchema, given), peers);
      const history = new History();
      const played: PlayedRound[] = [];
      for (let round = 0, usedUp: string[] = []; round < settings.rounds!; round++) {
        if (round === 1) await history.addEarlier(earlier);
        const request = { settings, embeddingVersion: "", history, usedUp, round, signal };
        const [wall, cpu] = [performance.now(), cpuMs()];
        const plan = await retryOnOutage(() => planRound(request, peers), signal);
        const took = { wallMs: performance.now() - wall, cpuMs: cpuMs() - cpu };
        if (plan.questions.length === 0) break;
        usedUp = plan.usedUp;
        const records = plan.questions.map((question, slot) =>
          create(RecordSchema, { round, slot, question, verdict: judge(question) }),
        );
        for (const record of records) history.add(record);
        const { coverage, undirectedCoverage } = await history.covered.measure(settings, peers, signal);
        played.push({ records, coverage, undirectedCoverage, ...took });
      }
      return played;
    },
  };
}
