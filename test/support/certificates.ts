import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./processes.ts";

export interface Identity {
  ca: string;
  cert: string;
  key: string;
  /** The key and then the certificate, as Kafka reads them. */
  both: string;
}

/** A private certificate authority, by openssl. */
export class Authority {
  readonly #folder = scratch();
  readonly ca = join(this.#folder, "ca.crt");

  constructor() {
    // PostgreSQL reads the CA as another user.
    chmodSync(this.#folder, 0o755);
    this.#request("ca", []);
  }

  /** A certificate for servers and clients on loopback. Issuing the same name again renews its files. */
  issue(name: string, hosts: string[] = []): Identity {
    const names = ["IP:127.0.0.1", ...["localhost", ...hosts].map((host) => `DNS:${host}`)].join();
    const extensions = ["-addext", `subjectAltName=${names}`, "-addext", "basicConstraints=CA:FALSE"];
    this.#request(name, ["-CA", "ca.crt", "-CAkey", "ca.key", ...extensions]);
    const [cert, key, both] = ["crt", "key", "pem"].map((end) => join(this.#folder, `${name}.${end}`));
    writeFileSync(both, readFileSync(key, "utf8") + readFileSync(cert, "utf8"));
    return { ca: this.ca, cert, key, both };
  }

  #request(name: string, more: string[]): void {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
    const args = ["req", "-x509", ...key, "-out", `${name}.crt`, "-subj", `/CN=${name}`, "-days", "2", ...more];
    execFileSync("openssl", args, { cwd: this.#folder, stdio: "pipe" });
  }
}
