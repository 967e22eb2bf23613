import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { Daemon, freePort, scratch } from "../support/processes.ts";
import { RULES_FILE } from "./files.ts";

/** What Grafana would put in a query, with every namespace and target chosen. */
const VARIABLES = { namespace: ".*", job: "halluhunter", target: ".*", __rate_interval: "5m", __range: "10m" };

/** The series that a server gives now, each as it is written, with its value. */
export async function scrape(port: number): Promise<Record<string, number>> {
  const text = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  return Object.fromEntries([...text.matchAll(/^halluhunter_(.+) (\S+)$/gm)].map(([, name, value]) => [name, +value]));
}

/** A real Prometheus on loopback, with the chart's rules. */
export class Prometheus {
  #daemon: Daemon | undefined;
  #address = "";

  async start(replicas: { service: string; port: number }[]): Promise<void> {
    const folder = scratch();
    const static_configs = replicas.map(({ service, port }) => ({
      targets: [`127.0.0.1:${port}`],
      labels: { service, namespace: "qa" },
    }));
    const config = {
      global: { scrape_interval: "2s", evaluation_interval: "1s" },
      rule_files: [RULES_FILE],
      scrape_configs: [{ job_name: VARIABLES.job, static_configs }],
    };
    writeFileSync(join(folder, "prometheus.yaml"), stringify(config));
    this.#address = `127.0.0.1:${await freePort()}`;
    const flags = [
      "--config.file=prometheus.yaml",
      "--storage.tsdb.path=data",
      `--web.listen-address=${this.#address}`,
    ];
    this.#daemon = new Daemon(join(folder, "prometheus.log"), "prometheus", flags, { cwd: folder }).start();
  }

  /** The series of an instant query that have a number. */
  async query(expr: string): Promise<{ labels: Record<string, string>; value: number }[]> {
    const query = expr.replace(/\$([a-z_]+)/g, (_, name) => VARIABLES[name]);
    const answer = await (await fetch(`http://${this.#address}/api/v1/query?${new URLSearchParams({ query })}`)).json();
    if (answer.error) throw new Error(`${answer.error} in ${query}`);
    return answer.data.result
      .map(({ metric, value }) => ({ labels: metric, value: Number(value[1]) }))
      .filter(({ value }) => Number.isFinite(value));
  }

  async stop(): Promise<void> {
    await this.#daemon?.stop();
  }
}
