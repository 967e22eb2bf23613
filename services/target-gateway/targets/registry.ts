import { isDeepStrictEqual } from "node:util";
import { lazy } from "../../../libs/async.ts";
import { getOrAdd } from "../../../libs/collections.ts";
import { messageOf, notFound, quote } from "../../../libs/errors.ts";
import type { Chat } from "../../../libs/telemetry/gen-ai.ts";
import type { Log } from "../../../libs/telemetry/log.ts";
import { Pacer } from "../limits/pacer.ts";
import type { Paces } from "../limits/paces.ts";
import { chatOf, limitsKey } from "./definition.ts";
import type { Target, TargetDefinition } from "./target.ts";

export interface OpenTarget {
  name: string;
  definition: TargetDefinition;
  target: Target;
  pacer: Pacer;
  chat: Chat;
}

/** A target that was replaced is closed once it has had no call for this long. Work that holds it may still retry. */
const RETIRED_IDLE_MS = 600_000;

/** Grants are checked at each call, so a change of them needs no new connection or model. */
const isSame = (a: TargetDefinition | undefined, b: TargetDefinition | undefined): boolean =>
  isDeepStrictEqual({ ...a, projects: undefined }, { ...b, projects: undefined });

const closeTarget = ({ target, pacer }: OpenTarget): Promise<unknown> => Promise.all([target.close?.(), pacer.close()]);

/** Each kind is loaded only when it is used, which keeps start-up short. */
async function openTarget(definition: TargetDefinition, log: Log): Promise<Target> {
  if (definition.kind === "endpoint") return (await import("./endpoint.ts")).endpointTarget(definition);
  if (definition.kind === "http") return (await import("./http.ts")).httpTarget(definition);
  if (definition.kind === "module") return (await import("./module.ts")).moduleTarget(definition);
  return (await import("./local.ts")).localTarget(definition, (message) => log.info({}, message));
}

export class Registry {
  #definitions: ReadonlyMap<string, TargetDefinition>;
  readonly #paces: Paces;
  readonly #log: Log;
  readonly #openers = new Map<string, () => Promise<OpenTarget>>();
  /** Each target that is open, with its counts of calls. */
  readonly #opened = new Map<OpenTarget, { begun: number; ended: number }>();

  constructor(definitions: ReadonlyMap<string, TargetDefinition>, paces: Paces, log: Log) {
    this.#definitions = definitions;
    this.#paces = paces;
    this.#log = log;
  }

  get definitions(): ReadonlyMap<string, TargetDefinition> {
    return this.#definitions;
  }

  /** Calls in flight finish under the old definitions. */
  replace(definitions: ReadonlyMap<string, TargetDefinition>): void {
    for (const [name, open] of this.#openers) {
      if (isSame(this.#definitions.get(name), definitions.get(name))) continue;
      this.#openers.delete(name);
      open().then(
        (old) => this.#closeWhenIdle(old),
        () => {},
      );
    }
    this.#definitions = definitions;
  }

  #closeWhenIdle(old: OpenTarget): void {
    const calls = this.#opened.get(old)!;
    const { ended } = calls;
    setTimeout(() => {
      if (calls.begun > ended) return this.#closeWhenIdle(old);
      this.#opened.delete(old);
      closeTarget(old).catch((error: unknown) => this.#log.warn({ target: old.name }, messageOf(error)));
    }, RETIRED_IDLE_MS).unref();
  }

  get names(): string[] {
    return [...this.#definitions.keys()].sort();
  }

  /** A call with no project comes from inside. */
  isGranted(name: string, project: string | undefined): boolean {
    return !project || (this.#definitions.get(name)?.projects?.includes(project) ?? true);
  }

  namesFor(project: string | undefined): string[] {
    return this.names.filter((name) => this.isGranted(name, project));
  }

  /** To a project, a target that it is not granted does not exist. */
  definition(name: string, project?: string): TargetDefinition {
    const definition = this.#definitions.get(name);
    if (definition && this.isGranted(name, project)) return definition;
    const declared = this.namesFor(project).join(", ") || "none";
    throw notFound(`There is no target ${quote(name)} (declared: ${declared}). Add it to "targets" in the config.`);
  }

  async open(name: string, project?: string): Promise<OpenTarget> {
    const definition = this.definition(name, project);
    const open = async (): Promise<OpenTarget> => {
      const inner = await openTarget(definition, this.#log);
      const calls = { begun: 0, ended: 0 };
      const ask: Target["ask"] = (...args) => {
        calls.begun++;
        return inner.ask(...args).finally(() => calls.ended++);
      };
      const target = { ...inner, ask };
      const pacer = new Pacer({
        name,
        key: limitsKey(definition),
        declared: definition,
        paces: this.#paces,
        log: this.#log,
      });
      const opened = { name, definition, target, pacer, chat: chatOf(name, definition) };
      this.#opened.set(opened, calls);
      return opened;
    };
    return getOrAdd(this.#openers, name, () => lazy(open))();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#opened.keys()].map(closeTarget));
  }
}
