// A real HTTP proxy, tinyproxy, that demands a password.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Daemon, freePort, installed, scratch, until } from "./processes.ts";

export const PROXY_PASSWORD = "proxy-password-1234";

export const whyNoProxy = (): string | undefined => (installed("tinyproxy", "-v") ? undefined : "It needs tinyproxy.");

export async function startProxy(): Promise<{ url: string; daemon: Daemon }> {
  const [folder, port] = [scratch(), await freePort()];
  const config = join(folder, "proxy.conf");
  writeFileSync(config, `Listen 127.0.0.1\nPort ${port}\nTimeout 60\nBasicAuth qa ${PROXY_PASSWORD}\n`);
  const daemon = new Daemon(join(folder, "proxy.log"), "tinyproxy", ["-d", "-c", config]).start();
  await until("the proxy", () => daemon.log.includes("Accepting connections"));
  return { url: `http://qa:${PROXY_PASSWORD}@127.0.0.1:${port}`, daemon };
}
