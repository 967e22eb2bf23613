import { existsSync, readdirSync, readFileSync } from "node:fs";
import { sum } from "../../libs/collections.ts";
import type { Cluster } from "./cluster.ts";

/** CPU seconds of this process and all that it started, by name. Empty where there is no /proc. */
export function cpuSeconds(cluster: Cluster): Map<string, number> {
  const all = (existsSync("/proc/self") ? readdirSync("/proc") : []).flatMap((pid) => {
    try {
      const stat = readFileSync(`/proc/${pid}/stat`, "utf8")
        .replace(/^.*\) /, "")
        .split(" ");
      const own = Number(pid) === process.pid;
      // A server's time includes that of its ended children, such as PostgreSQL's backends.
      return {
        pid: Number(pid),
        parent: Number(stat[1]),
        seconds: sum(stat.slice(11, own ? 13 : 15).map(Number)) / 100,
      };
    } catch {
      return [];
    }
  });
  const totals = new Map([["provider", all.find(({ pid }) => pid === process.pid)?.seconds ?? 0]]);
  for (const { pid, seconds } of all.filter(({ parent }) => parent === process.pid)) {
    const name =
      cluster.replicas.find(({ daemon }) => daemon.running && daemon.pid === pid)?.name ??
      /kafka|neo4j|postgres/.exec(readFileSync(`/proc/${pid}/cmdline`, "utf8"))?.[0];
    const children = sum(all.map((each) => (each.parent === pid ? each.seconds : 0)));
    if (name) totals.set(name, (totals.get(name) ?? 0) + seconds + children);
  }
  return totals;
}
