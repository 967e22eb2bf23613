import { lazy } from "../../../libs/async.ts";
import { getOrAdd } from "../../../libs/collections.ts";
import { notFound, quote } from "../../../libs/errors.ts";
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

/** Each kind is loaded only when it is used, which keeps start-up short. */
async function openTarget(definition: TargetDefinition, log: Log): Promise<Target> {
  if (definition.kind === "endpoint") return (await import("./endpoint.ts")).endpointTarget(definition);
  if (definition.kind === "http") return (await import("./http.ts")).httpTarget(definition);
  if (definition.kind === "module") return (await import("./module.ts")).moduleTarget(definition);
  return (await import("./local.ts")).localTarget(definition, (message) => log.info({}, message));
}

export class Registry {
  readonly #definitions: ReadonlyMap<string, TargetDefinition>;
  readonly #paces: Paces;
  readonly #log: Log;
  readonly #openers = new Map<string, () => Promise<OpenTarget>>();
  readonly #opened: OpenTarget[] = [];

  constructor(definitions: ReadonlyMap<string, TargetDefinition>, paces: Paces, log: Log) {
    this.#definitions = definitions;
    this.#paces = paces;
    this.#log = log;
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
      const target = await openTarget(definition, this.#log);
      const pacer = new Pacer({
        name,
        key: limitsKey(definition),
        declared: definition,
        paces: this.#paces,
        log: this.#log,
      });
      const opened = { name, definition, target, pacer, chat: chatOf(name, definition) };
      this.#opened.push(opened);
      return opened;
    };
    return getOrAdd(this.#openers, name, () => lazy(open))();
  }

  async close(): Promise<void> {
    await Promise.all(this.#opened.flatMap(({ target, pacer }) => [target.close?.(), pacer.close()]));
  }
}
