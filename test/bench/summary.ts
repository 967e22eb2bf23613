// What a summary costs on a hunt of 100,000 records with replies of 8 KB. Run it with
// NODE_OPTIONS=--max-old-space-size=256 to hold it to that heap.

import { create } from "@bufbuild/protobuf";
import { embeddedMode } from "../../apps/runtime/embedded.ts";
import { assemble } from "../../apps/runtime/system.ts";
import { Tables } from "../../libs/db/database.ts";
import { questionTypes } from "../../libs/domain/words.ts";
import { expectedChoices } from "../../libs/kinds/index.ts";
import { RecordSchema, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { HuntService } from "../../libs/proto/halluhunter/evaluator/v1/evaluator_pb.ts";
import { ManifestSchema } from "../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { Random } from "../../libs/random.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { silentLog } from "../../libs/telemetry/log.ts";
import { Hunts } from "../../services/evaluator/hunt/store/hunts.ts";
import { Rounds } from "../../services/evaluator/hunt/store/rounds.ts";
import { migrations, type Schema } from "../../services/evaluator/hunt/store/schema.ts";
import { scratch } from "../support/processes.ts";

const [ROUNDS, QUESTIONS, BATCH] = [10, 10_000, 500];
const REPLY = "word ".repeat(1640);
const TOPICS = ["a", "b", "c", "d", "e"];

async function storeHunt(tables: Tables<Schema>): Promise<void> {
  const settings = { graph: "g@1", types: questionTypes.values, hops: [1], topics: TOPICS };
  await new Hunts(tables).insert("large", undefined, create(ManifestSchema, { settings }), 1, async () => {});
  const rounds = new Rounds(tables, { readRecords: () => Promise.reject(new Error("No hunt has finished.")) });
  const random = new Random("summary");
  for (let round = 0; round < ROUNDS; round++) {
    const records = Array.from({ length: QUESTIONS }, (_, slot) => {
      const [type, subject, relation] = [questionTypes.values[slot % 3]!, random.below(50_000), random.below(300)];
      const choices = expectedChoices(type);
      const question = {
        ...{ type, expected: choices[random.below(choices.length)]!, topic: TOPICS[subject % TOPICS.length]! },
        facts: [{ subject: `Q${subject}`, relation: `P${relation}`, relationLabel: `relation ${relation}` }],
        subjectTypes: [`type ${subject % 200}`],
      };
      const kind = random.next() < (relation < 30 ? 0.6 : 0.3) ? VerdictKind.INCORRECT : VerdictKind.CORRECT;
      const answered = { reply: { text: REPLY }, verdict: { kind, step: "choice" } };
      return create(RecordSchema, { huntId: "large", round, slot, question, ...answered });
    });
    const open = records.map(({ reply, verdict, ...record }) => record);
    await rounds.open("large", "", round, { questions: [], skipped: {}, usedUp: [] }, open);
    for (let slot = 0; slot < QUESTIONS; slot += BATCH) {
      await rounds.storeVerdicts(records.slice(slot, slot + BATCH));
    }
  }
}

export async function run(): Promise<void> {
  const mode = embeddedMode(scratch(), silentLog);
  await storeHunt(new Tables<Schema>(await mode.database(), "evaluator", migrations));
  const system = await assemble(["evaluator"], mode, { log: silentLog });
  const { hunts } = createClients({ hunts: HuntService }, system.transport);
  for (const name of ["first", "second"]) {
    const [wall, cpu] = [performance.now(), process.cpuUsage()];
    const { total, weakSpots } = (await hunts.getSummary({ huntId: "large" })).summary!;
    const { user, system: kernel } = process.cpuUsage(cpu);
    console.log(
      `The ${name} summary of ${total!.correct + total!.incorrect} records, with ${weakSpots.length} weak spots: ` +
        `${(performance.now() - wall).toFixed(0)} ms (${((user + kernel) / 1000).toFixed(0)} ms of CPU), ` +
        `heap ${(process.memoryUsage().heapUsed / 2 ** 20).toFixed(0)} MB`,
    );
  }
  await system.stop();
}
