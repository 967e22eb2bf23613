import { lazy } from "../../../libs/async.ts";
import { Fault, quote } from "../../../libs/errors.ts";
import type { Target, TargetDefinition } from "./target.ts";

const DEFAULT_TIMEOUT_SECONDS = 120;
const DEFAULT_RETRIES = 3;

export interface OpenTarget {
  target: Target;
  concurrency: number;
  timeoutMs: number;
  retries: number;
}

/** Each kind is loaded only when it is used, which keeps start-up short. */
async function openTarget(definition: TargetDefinition, onProgress: (message: string) => void): Promise<Target> {
  if (definition.kind === "endpoint") return (await import("./endpoint.ts")).endpointTarget(definition);
  if (definition.kind === "module") return (await import("./module.ts")).moduleTarget(definition.path);
  return (await import("./local.ts")).localTarget(definition, onProgress);
}

/** The declared targets, each opened on first use. */
export class Registry {
  readonly #openers = new Map<string, () => Promise<OpenTarget>>();
  readonly #opened: Target[] = [];

  constructor(definitions: ReadonlyMap<string, TargetDefinition>, onProgress: (message: string) => void) {
    for (const [name, definition] of definitions) {
      const open = async (): Promise<OpenTarget> => {
        const target = await openTarget(definition, onProgress);
        this.#opened.push(target);
        return {
          target,
          concurrency: definition.concurrency ?? target.concurrency,
          timeoutMs: (definition.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
          retries: definition.retries ?? DEFAULT_RETRIES,
        };
      };
      this.#openers.set(name, lazy(open));
    }
  }

  get names(): string[] {
    return [...this.#openers.keys()].sort();
  }

  async open(name: string): Promise<OpenTarget> {
    const open = this.#openers.get(name);
    if (open) return open();
    const declared = this.names.join(", ") || "none";
    throw new Fault(
      "not_found",
      `There is no target ${quote(name)} (declared: ${declared}). Add it to "targets" in the config.`,
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.#opened.map((target) => target.close?.()));
  }
}
