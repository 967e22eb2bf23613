import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sleep } from "../../libs/async.ts";

const children = new Set<ChildProcess>();
const folders: string[] = [];

/** Ends what this process started, and removes its scratch folders. */
export function cleanUp(): void {
  for (const child of children) child.kill("SIGKILL");
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
process.on("exit", cleanUp);

export function track<Child extends ChildProcess>(child: Child): Child {
  children.add(child);
  child.once("exit", () => children.delete(child));
  return child;
}

export function scratch(): string {
  folders.push(mkdtempSync(join(tmpdir(), "halluhunter-test-")));
  return folders.at(-1)!;
}

const handedOut = new Set<number>();

/** From below the range that outgoing connections use, so that it is still free when a server restarts. */
export async function freePort(): Promise<number> {
  for (;;) {
    const server = createServer().listen(12_000 + Math.floor(Math.random() * 18_000), "127.0.0.1");
    const listening = await once(server, "listening").catch(() => false);
    if (!listening) continue;
    const { port } = server.address() as AddressInfo;
    await once(server.close(), "close");
    if (!handedOut.has(port)) return handedOut.add(port) && port;
  }
}

export const installed = (command: string, ...args: string[]): boolean => spawnSync(command, args).status === 0;

/** Polls until `probe` gives something truthy. */
export async function until<T>(
  what: string,
  probe: () => T | Promise<T>,
  timeoutMs = 120_000,
): Promise<NonNullable<T>> {
  let cause: unknown;
  for (const giveUpAt = Date.now() + timeoutMs; Date.now() < giveUpAt; await sleep(50)) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Gave up waiting for ${what}`, { cause });
}

/** A long-running process that can be killed and started again. */
export class Daemon {
  readonly logFile: string;
  readonly #spawn: () => ChildProcess;
  #child: ChildProcess | undefined;

  constructor(logFile: string, command: string, args: string[], options: SpawnOptions = {}) {
    this.logFile = logFile;
    this.#spawn = () => {
      const log = openSync(logFile, "a");
      const child = track(spawn(command, args, { ...options, stdio: ["ignore", log, log] }));
      closeSync(log);
      return child;
    };
  }

  get pid(): number {
    return this.#child!.pid!;
  }

  get running(): boolean {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  get log(): string {
    return readFileSync(this.logFile, "utf8");
  }

  start(): this {
    if (!this.running) this.#child = this.#spawn();
    return this;
  }

  signal(signal: NodeJS.Signals): void {
    this.#child?.kill(signal);
  }

  /** Resolves to the exit code. */
  async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    if (this.running) {
      this.signal(signal);
      await once(this.#child!, "exit");
    }
    return this.#child?.exitCode ?? null;
  }
}
