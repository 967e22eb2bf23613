import { Fault } from "../errors.ts";
import { MAX_MESSAGE_BYTES } from "./route.ts";

/** Streams travel over HTTP as one JSON value a line. */
export const JSON_LINES = "application/x-ndjson";

export async function* splitLines(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of body) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    if (lines[0].length > MAX_MESSAGE_BYTES)
      throw new Fault("resource_exhausted", "A line is longer than 32 MiB. Send smaller parts.");
    rest = lines.pop()!;
    yield* lines.filter((line) => line.trim());
  }
  if (rest.trim()) yield rest;
}
