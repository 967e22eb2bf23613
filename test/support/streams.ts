// Streamed responses for the fake provider.
import type { ServerResponse } from "node:http";
import { sleep } from "../../libs/async.ts";
import type { Response } from "./provider.ts";

/** One server-sent event. Text is sent as it is, and anything else as JSON. */
export const sent = (data: unknown, name?: string): string =>
  `${name ? `event: ${name}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;

export const line = (data: unknown): string => `${JSON.stringify(data)}\n`;

export const DONE = sent("[DONE]");

export const delta = (content: string, finish_reason?: string): object => ({
  choices: [{ index: 0, delta: { content }, finish_reason }],
});

/** A number is a pause in milliseconds. "reset" breaks the connection, and "hang" leaves it open. */
export const streamed = (parts: (string | number | Buffer)[], type = "text/event-stream"): Response => ({
  headers: { "content-type": type },
  async stream(response: ServerResponse) {
    for (const part of parts) {
      if (part === "hang") return;
      if (part === "reset") return void response.destroy();
      if (typeof part === "number") await sleep(part);
      else await new Promise((resolve) => response.write(part, resolve));
    }
    response.end();
  },
});
