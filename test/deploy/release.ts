// The chart at work with no Kubernetes: each of its Deployments is a process on loopback.
import { readFileSync } from "node:fs";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import type { Api } from "../../apps/runtime/connect.ts";
import { SERVICE_NAMES, type ServiceName } from "../../apps/runtime/names.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { createClients, type RemoteTransport } from "../../libs/rpc/route.ts";
import { halluhunter } from "../support/cli.ts";
import { freePort, scratch, until } from "../support/processes.ts";
import type { Servers } from "../support/servers/index.ts";
import { find, PRODUCTION, render, type Values } from "./helm.ts";
import type { Image } from "./image.ts";
import { Pod } from "./kubelet.ts";

const CONFIG = "/etc/halluhunter/config/halluhunter.yaml";

/** Secrets by their names, each with its keys and their text. */
export type Secrets = Record<string, Record<string, string>>;

export interface ReleaseOptions {
  /** Laid over the production values, in order. `defaults.env` reaches every pod. */
  values?: Values[];
  secrets?: Secrets;
}

/** What an operator would give the chart for these servers, secured or not. */
function forServers({ kafka, neo4j, postgres }: Servers): { values: object; secrets: Secrets } {
  const { ca, cert, key } = kafka.tls ?? {};
  const read = (file: string): string => readFileSync(file, "utf8");
  const tls = ca ? { caSecret: "servers-ca", certSecret: "client" } : { enabled: false };
  const access = (key: string) => ({ tls, passwordSecret: { name: "passwords", key } });
  const { mechanism, user, password = "" } = kafka.sasl ?? {};
  const sasl = mechanism && { ...access("kafka"), sasl: { mechanism, user } };
  return {
    values: {
      kafka: { brokers: kafka.brokers, replicationFactor: 1, tls, ...sasl },
      neo4j: { url: neo4j.url, ...access("neo4j") },
      postgres: { url: postgres.url, ...access("postgres") },
    },
    secrets: {
      passwords: { kafka: password, neo4j: neo4j.password, postgres: postgres.password },
      ...(ca && { "servers-ca": { "ca.crt": read(ca) }, client: { "tls.crt": read(cert), "tls.key": read(key) } }),
    },
  };
}

async function onLoopback(): Promise<object> {
  const services = {};
  for (const name of SERVICE_NAMES)
    services[name] = { ports: { grpc: await freePort(), http: await freePort(), metrics: await freePort() } };
  return { defaults: { bindAddress: "127.0.0.1" }, services };
}

const secretObject = ([name, data]: [string, Record<string, string>]) => ({
  kind: "Secret",
  metadata: { name, labels: {} },
  data: Object.fromEntries(Object.entries(data).map(([key, text]) => [key, btoa(text)])),
});

export class Release {
  /** The rendered objects, and the Secrets that they name. */
  readonly objects;
  readonly pods: Record<ServiceName, Pod>;
  /** Where commands run. */
  readonly folder = scratch();
  /** The front door, called with an operator's key. Set by `start`. */
  api: Api;
  token: string;
  readonly #image: Image;
  #transport: RemoteTransport | undefined;

  private constructor(image: Image, objects) {
    this.#image = image;
    this.objects = objects;
    const pods = SERVICE_NAMES.map((name) => [name, this.pod(find(objects, "Deployment", name).spec.template)]);
    this.pods = Object.fromEntries(pods);
  }

  /** Renders the chart, and starts nothing yet. */
  static async prepare(image: Image, servers: Servers, options: ReleaseOptions = {}): Promise<Release> {
    const { values, secrets } = forServers(servers);
    const objects = await render([PRODUCTION, values, await onLoopback(), ...(options.values ?? [])]);
    return new Release(image, [...objects, ...Object.entries({ ...secrets, ...options.secrets }).map(secretObject)]);
  }

  /** What --server takes. */
  get address(): string {
    return `127.0.0.1:${this.pods.evaluator.ports.grpc}`;
  }

  pod(template): Pod {
    return new Pod(this.#image, this.objects, template);
  }

  /** Starts the pods that are not running, and waits until all are ready. The first time, it makes the first key. */
  async start(): Promise<this> {
    for (const { daemon } of Object.values(this.pods)) daemon.start();
    for (const [name, pod] of Object.entries(this.pods)) {
      await until(name, async () => !pod.daemon.running || (await pod.passes("readinessProbe")));
      if (!pod.daemon.running) throw new Error(`${name} did not start:\n${pod.daemon.log}`);
    }
    this.token ??= await this.#makeFirstKey();
    this.#transport ??= connectGrpc([this.address], { token: this.token });
    this.api = createClients(PUBLIC_API, this.#transport);
    return this;
  }

  /** Runs the command against the front door. */
  run(...args: string[]): ReturnType<typeof halluhunter> {
    return halluhunter(this.folder, [...args, "--server", this.address], { HALLUHUNTER_TOKEN: this.token });
  }

  /** Resolves to the pods' exit codes. */
  stop(signal: NodeJS.Signals = "SIGKILL"): Promise<(number | null)[]> {
    this.#transport?.close();
    return Promise.all(Object.values(this.pods).map(({ daemon }) => daemon.stop(signal)));
  }

  async #makeFirstKey(): Promise<string> {
    const command = ["halluhunter", "key", "create", "admin", "--role", "operator", "--config", CONFIG];
    const { code, output } = await this.pods.evaluator.run(command);
    if (code !== 0) throw new Error(output);
    return /^\S+$/m.exec(output)[0];
  }
}
