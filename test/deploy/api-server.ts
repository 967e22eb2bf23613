// A real kube-apiserver on loopback. It has no controller and no node, so it admits objects and runs none.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { Authority } from "../support/certificates.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { run } from "./helm.ts";

export class ApiServer {
  readonly #folder = scratch();
  readonly #daemons: Daemon[] = [];

  async start(): Promise<this> {
    const [client, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
    const [port, token] = [await freePort(), randomUUID()];
    const { ca, cert, key } = new Authority().issue("api");
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    const accounts = this.#write("accounts.key", privateKey.export({ type: "sec1", format: "pem" }).toString());
    this.#write(
      "kubeconfig",
      stringify({
        clusters: [{ name: "test", cluster: { server: `https://127.0.0.1:${port}`, "certificate-authority": ca } }],
        users: [{ name: "test", user: { token } }],
        contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
        "current-context": "test",
      }),
    );
    this.#launch("etcd", {
      "data-dir": join(this.#folder, "etcd"),
      "unsafe-no-fsync": true,
      "listen-client-urls": client,
      "advertise-client-urls": client,
      "listen-peer-urls": peer,
    });
    const server = this.#launch("kube-apiserver", {
      "etcd-servers": client,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "secure-port": port,
      "tls-cert-file": cert,
      "tls-private-key-file": key,
      "token-auth-file": this.#write("tokens.csv", `${token},admin,admin,system:masters\n`),
      "service-account-issuer": "https://127.0.0.1",
      "service-account-key-file": accounts,
      "service-account-signing-key-file": accounts,
      "service-cluster-ip-range": "10.96.0.0/24",
      "endpoint-reconciler-type": "none",
    });
    await until("the API server", () => !server.running || this.kubectl("get", "--raw=/readyz"));
    if (!server.running) throw new Error(server.log);
    return this;
  }

  kubectl(...args: string[]) {
    return this.#run("kubectl", args);
  }

  helm(...args: string[]) {
    return this.#run("helm", args);
  }

  /** Runs kubectl on these objects. */
  send(objects: object[], ...args: string[]) {
    const list = JSON.stringify({ apiVersion: "v1", kind: "List", items: objects });
    return this.kubectl(...args, `--filename=${this.#write(`${randomUUID()}.json`, list)}`);
  }

  async stop(): Promise<void> {
    await Promise.all(this.#daemons.map((daemon) => daemon.stop()));
  }

  #run(program: string, args: string[]) {
    const env = { ...process.env, KUBECACHEDIR: join(this.#folder, "cache") };
    return run(program, [`--kubeconfig=${this.#folder}/kubeconfig`, ...args], { env, maxBuffer: 2 ** 24 });
  }

  #launch(program: string, flags: object): Daemon {
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    this.#daemons.push(new Daemon(join(this.#folder, `${program}.log`), program, args).start());
    return this.#daemons.at(-1);
  }

  #write(name: string, text: string): string {
    writeFileSync(join(this.#folder, name), text, { mode: 0o600 });
    return join(this.#folder, name);
  }
}
