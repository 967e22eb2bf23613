// For benchmarks of whole commands.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";
import { REPORT_USAGE } from "./cli.ts";
import { guess } from "./provider.ts";

/** Runs Node with `args`. The time includes its start. */
export async function measure(cwd: string, args: string[]): Promise<{ seconds: number; text: string; stdout: string }> {
  const started = performance.now();
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["--import", REPORT_USAGE, ...args], {
    cwd,
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - started) / 1000;
  const used = JSON.parse(stderr.trim().split("\n").at(-1)!) as NodeJS.ResourceUsage;
  const cpu = ((used.userCPUTime + used.systemCPUTime) / 1e6).toFixed(1);
  return { seconds, stdout, text: `${seconds.toFixed(1)} s (${cpu} CPU s), ${Math.round(used.maxRSS * 1.024e-3)} MB` };
}

/** A provider that guesses at once, and keeps nothing but a count. */
export class InstantServer {
  #calls = 0;
  readonly #server = createServer((request, response) => {
    let body = "";
    request.on("data", (part) => {
      body += part;
    });
    request.on("end", () => {
      const message = { role: "assistant", content: guess(body) };
      // A wrong name that is new each time, so that the judge's cache does not help.
      if (message.content === "Dunmarrow") message.content += ` ${this.#calls.toString(26).replace(/\d/g, "e$&")}`;
      this.#calls++;
      const usage = { prompt_tokens: 40, completion_tokens: 2, total_tokens: 42 };
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ model: "instant", choices: [{ message, finish_reason: "stop" }], usage }));
    });
  });

  async start(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return this;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  get flags(): string[] {
    return ["--base-url", this.url, "--model", "instant"];
  }

  /** A run that asked fewer questions would look faster. A hunt also asks its control questions. */
  async counted<T>(calls: number, work: () => Promise<T>): Promise<T> {
    const before = this.#calls;
    const result = await work();
    if (this.#calls - before < calls) throw new Error(`${this.#calls - before} calls were made, not ${calls}.`);
    return result;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }
}
