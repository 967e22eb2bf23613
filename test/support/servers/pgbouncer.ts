// PgBouncer in front of the test's PostgreSQL, sharing its connections by transaction.
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { PostgresOptions } from "../../../libs/db/postgres.ts";
import { Daemon, freePort, installed, scratch, until } from "../processes.ts";

/** Debian installs it outside an ordinary user's PATH. */
const program = (): string | undefined => ["pgbouncer", "/usr/sbin/pgbouncer"].find((each) => installed(each, "-V"));

export const whyNoPgBouncer = (): string | undefined => (program() ? undefined : "It needs pgbouncer.");

export async function startPgBouncer(postgres: PostgresOptions): Promise<PostgresOptions> {
  const [folder, port, address] = [scratch(), await freePort(), new URL(postgres.url)];
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "users"), `"postgres" "${postgres.password}"\n`);
  writeFileSync(
    join(folder, "ini"),
    `[databases]\n* = host=127.0.0.1 port=${address.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\n` +
      `unix_socket_dir =\npool_mode = transaction\nauth_type = scram-sha-256\nauth_file = ${folder}/users\n`,
  );
  const user = process.getuid?.() === 0 ? ["-u", "nobody"] : [];
  const daemon = new Daemon(join(folder, "log"), program()!, [...user, join(folder, "ini")]).start();
  await until("PgBouncer", () => daemon.log.includes("process up"));
  address.port = String(port);
  return { ...postgres, url: address.href };
}
