// How long a search of 100,000 records takes in each store, and what its index costs.
import { join } from "node:path";
import { sql } from "kysely";
import { table } from "../../apps/runtime/terminal.ts";
import type { Database } from "../../libs/db/database.ts";
import { openPostgres } from "../../libs/db/postgres.ts";
import { openSqlite } from "../../libs/db/sqlite.ts";
import { VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { eventFor, openAudit, record } from "../audit/support.ts";
import { scratch } from "../support/processes.ts";
import { Servers, whyNoServers } from "../support/servers/index.ts";

const [ROUNDS, SLOTS] = [10, 10_000];
const [REPLY_WORDS, VOCABULARY] = [50, 20_000];
const REPEATS = 5;

const SEARCHES = {
  "a rare name": { text: "person 7 4321" },
  "a common word": { text: "born" },
  "one letter": { text: "a" },
  "no match": { text: "zanzibar" },
  "text and three filters": { text: "town", round: 9, verdict: VerdictKind.INCORRECT, relation: "born in" },
  "the last page": { skip: ROUNDS * SLOTS - 50 },
};

/** Words follow Zipf's law, as in prose. */
function reply(number: number): string {
  const word = (i: number): string => {
    const share = Math.abs(Math.sin(number * REPLY_WORDS + i) * 1e4) % 1;
    return (Math.floor(VOCABULARY ** share) * 7919).toString(36);
  };
  return Array.from({ length: REPLY_WORDS }, (_, i) => word(i)).join(" ");
}

async function measure(name: string, database: Database): Promise<void> {
  const audit = openAudit(database);
  const rounds = Array.from({ length: ROUNDS }, (_, round) =>
    Array.from({ length: SLOTS }, (_, slot) => record("large", round, slot, { text: reply(round * SLOTS + slot) })),
  );
  await audit.deliver(rounds.flat());
  const before = process.cpuUsage();
  await audit.seals.takeEvent({ event: eventFor("large", []) });
  const cpu = process.cpuUsage(before).user / 1e6;
  rounds.length = 0;

  const rows = [[name, "matches", "first", "median", "CPU here"]];
  for (const [what, request] of Object.entries(SEARCHES)) {
    const times: number[] = [];
    let total = 0;
    const before = process.cpuUsage();
    while (times.length < REPEATS) {
      const started = performance.now();
      ({ total } = await audit.search.searchRecords({ huntId: "large", pageSize: 50, ...request }));
      times.push(Math.round(performance.now() - started));
    }
    const { user, system } = process.cpuUsage(before);
    const figures = [times[0]!, times.sort((a, b) => a - b)[REPEATS >> 1]!, (user + system) / 1000 / REPEATS];
    rows.push([what, `${total}`, ...figures.map((ms) => `${Math.round(ms)} ms`)]);
  }
  const size = sql<{ bytes: number }>`select sum(length(terms) + length(postings)) as bytes from audit_search`;
  const { bytes } = (await size.execute(database.kysely)).rows[0]!;
  console.log(`${table(rows)}\nThe index: ${(bytes / 1e6).toFixed(1)} MB, built in ${cpu.toFixed(1)} CPU s\n`);
  await database.close();
}

export async function run(): Promise<void> {
  await measure("SQLite", await openSqlite(join(scratch(), "audit.db")));
  if (whyNoServers()) return console.log(`PostgreSQL is skipped. ${whyNoServers()}`);
  const servers = await (await Servers.prepare()).start(["postgres"]);
  try {
    await measure("PostgreSQL", await openPostgres(servers.postgres));
  } finally {
    await servers.remove();
  }
}
