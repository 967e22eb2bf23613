// Runs a rendered pod as a process: its own command, environment, user and mounted files, on the image's files.
import { chmodSync, chownSync, copyFileSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getOrAdd } from "../../libs/collections.ts";
import { packageFile } from "../../libs/paths.ts";
import { Daemon, scratch } from "../support/processes.ts";
import { ofKind } from "./helm.ts";
import type { Image } from "./image.ts";

const IS_ROOT = process.getuid?.() === 0;

const selects = ({ matchLabels = {}, matchExpressions = [] }, labels): boolean =>
  Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
  matchExpressions.every(({ key, values }) => values.includes(labels[key]));

/** The Services whose gRPC port the network policies open to a pod with these labels. */
export function reachableFrom(objects, labels): string[] {
  const admits = ({ ports, from }): boolean =>
    ports.some(({ port }) => port === "grpc") &&
    (!from || from.some((peer) => !peer.namespaceSelector && peer.podSelector && selects(peer.podSelector, labels)));
  return ofKind(objects, "Service")
    .filter(({ spec: { selector } }) => {
      const target = ofKind(objects, "Deployment")
        .map(({ spec }) => spec.template.metadata.labels)
        .find((each) => selects({ matchLabels: selector }, each));
      const policies = ofKind(objects, "NetworkPolicy").filter(
        ({ spec }) => target && selects(spec.podSelector, target),
      );
      return target && (policies.length === 0 || policies.some(({ spec }) => spec.ingress.some(admits)));
    })
    .map(({ metadata }) => metadata.name);
}

function dataOf(objects, kind: "ConfigMap" | "Secret", name: string): Record<string, string> {
  const object = ofKind(objects, kind).find(({ metadata }) => metadata.name === name);
  if (!object) throw new Error(`There is no ${kind} ${name}.`);
  const read = (value: string): string => (kind === "Secret" ? atob(value) : value);
  return Object.fromEntries(Object.entries<string>(object.data).map(([key, value]) => [key, read(value)]));
}

export class Pod {
  readonly daemon: Daemon;
  readonly ports: Record<string, number>;
  readonly #container;
  readonly #image: Image;
  readonly #root = scratch();
  readonly #options;

  /** `objects` are all that the namespace holds. */
  constructor(image: Image, objects, { metadata, spec }) {
    [this.#container] = spec.containers;
    this.#image = image;
    const { command = image.entrypoint, args = [], env, ports = [], volumeMounts } = this.#container;
    const { runAsUser: uid, runAsGroup: gid, fsGroup } = spec.securityContext;
    this.ports = Object.fromEntries(ports.map(({ name, containerPort }) => [name, containerPort]));

    chmodSync(this.#root, 0o755);
    for (const { name, mountPath } of volumeMounts) {
      const volume = spec.volumes.find((each) => each.name === name);
      mount(objects, volume, join(this.#root, mountPath), fsGroup);
    }
    const dns = join(this.#root, "cluster-dns.cjs");
    copyFileSync(packageFile("test/deploy/cluster-dns.cjs"), dns);

    const given = env.map(({ name, value, valueFrom }) => {
      const reference = valueFrom?.secretKeyRef;
      return [name, reference ? dataOf(objects, "Secret", reference.name)[reference.key] : value];
    });
    const variables = [...Object.entries(image.env), ...given].map(([name, value]) => [name, this.#outside(value)]);
    this.#options = {
      cwd: join(image.root, image.workdir),
      env: {
        ...Object.fromEntries(variables),
        HOME: "/nonexistent",
        NODE_OPTIONS: `--require=${dns}`,
        REACHABLE_SERVICES: reachableFrom(objects, metadata.labels).join(),
      },
      // This user owns none of the image's files, which makes them as good as read-only.
      ...(IS_ROOT && { uid, gid }),
    };
    this.daemon = this.#process([...command, ...args]);
  }

  /** Whether one of its own probes, such as "readinessProbe", passes. */
  async passes(probe: string): Promise<boolean> {
    const { path, port } = this.#container[probe].httpGet;
    return (await fetch(`http://127.0.0.1:${this.ports[port]}${path}`)).ok;
  }

  /** Runs its command, or another beside it as `kubectl exec` does, to the end. */
  async run(command?: string[]): Promise<{ code: number | null; output: string }> {
    const daemon = (command ? this.#process(command) : this.daemon).start();
    // Signal 0 is no signal, so this only waits.
    return { code: await daemon.stop(0 as never), output: daemon.log };
  }

  #process(command: string[]): Daemon {
    const [program, ...args] = command.map((word) => this.#outside(word));
    return new Daemon(join(scratch(), "pod.log"), program, args, this.#options);
  }

  /** Turns each path of the container's into where that file really is. */
  #outside(text: string): string {
    return text.replace(/(?<=^|[=:])\/(\w+)/g, (path, top) => {
      const root = [this.#root, this.#image.root].find((each) => existsSync(join(each, top)));
      return (root ?? "") + path;
    });
  }
}

const claims = new Map<string, string>();

/** The folder behind a PersistentVolumeClaim, which every pod that mounts it shares. */
export function claimedFolder(name: string): string {
  const folder = getOrAdd(claims, name, scratch);
  chmodSync(folder, 0o777);
  return folder;
}

function mount(objects, { configMap, secret, emptyDir, persistentVolumeClaim }, folder: string, group: number): void {
  if (persistentVolumeClaim) return void symlinkSync(claimedFolder(persistentVolumeClaim.claimName), folder);
  mkdirSync(folder, { recursive: true });
  if (emptyDir) return void chmodSync(folder, 0o777);
  const data = secret ? dataOf(objects, "Secret", secret.secretName) : dataOf(objects, "ConfigMap", configMap.name);
  for (const { key, path } of secret?.items ?? Object.keys(data).map((key) => ({ key, path: key }))) {
    writeFileSync(join(folder, path), data[key], { mode: secret?.defaultMode ?? 0o644 });
    if (IS_ROOT) chownSync(join(folder, path), 0, group);
  }
}
