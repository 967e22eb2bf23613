// Drives an ordinary Firefox over WebDriver BiDi. Playwright needs a build of its own.
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { WebSocket } from "undici";
import { onPath } from "./browser.ts";
import { scratch, track } from "./processes.ts";
import { mustSkip } from "./servers/index.ts";

const program = onPath("firefox-esr", "firefox");

export const lacksFirefox = (what: string): boolean =>
  mustSkip(what, program ? undefined : "Firefox is not on the PATH.");

async function addressIn(log: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(log)) {
    const [address] = /ws:\/\/\S+/.exec(line) ?? [];
    if (address) return address;
  }
  throw new Error("Firefox ended before it listened.");
}

/** Opens `url`, and gives the value of `expression` at each size of screen. */
export async function inFirefox(
  url: string,
  expression: string,
  screens: { width: number; height: number }[],
): Promise<unknown[]> {
  const profile = scratch();
  // With no name look-ups, Firefox cannot call its maker's services.
  writeFileSync(join(profile, "user.js"), 'user_pref("network.dns.disabled", true);');
  const flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"];
  const firefox = track(
    spawn(program!, flags, { env: { ...process.env, HOME: profile }, stdio: ["ignore", "ignore", "pipe"] }),
  );
  const ended = once(firefox, "exit");
  try {
    const socket = new WebSocket(`${await addressIn(firefox.stderr!)}/session`);
    firefox.stderr!.resume();
    await once(socket, "open");
    const answers = on(socket, "message");
    // No event is subscribed to, so each message answers the last command.
    async function send(method: string, params: object) {
      socket.send(JSON.stringify({ id: 1, method, params }));
      const { data } = (await answers.next()).value[0];
      const { result } = JSON.parse(data);
      if (!result || result.exceptionDetails) throw new Error(`${method}: ${data}`);
      return result;
    }
    await send("session.new", { capabilities: {} });
    const { context } = await send("browsingContext.create", { type: "tab" });
    await send("browsingContext.navigate", { context, url, wait: "complete" });
    const values: unknown[] = [];
    for (const viewport of screens) {
      await send("browsingContext.setViewport", { context, viewport });
      const request = { expression: `JSON.stringify(${expression})`, target: { context }, awaitPromise: false };
      values.push(JSON.parse((await send("script.evaluate", request)).result.value));
    }
    return values;
  } finally {
    firefox.kill();
    await ended;
  }
}
