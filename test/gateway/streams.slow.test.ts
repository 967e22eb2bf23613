// Streamed replies, from model endpoints and from applications.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Finish } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { streamOf } from "../../services/target-gateway/targets/stream.ts";
import { DONE, delta, line, sent, streamed } from "../support/streams.ts";
import { setUp } from "./support.ts";

const { provider, fake, declare, start } = await setUp();
const { COMPLETE, TRUNCATED, FILTERED, FAILED } = Finish;
const NDJSON = "application/x-ndjson";
const app = (path?: string, more = {}) => ({
  url: provider.url,
  body: { q: "{question}" },
  "answer-path": path,
  ...more,
});

async function check(target: object, response: object) {
  provider.respond = () => response;
  return (await declare({ t: target })).targets.checkTarget({ name: "t" });
}

test("events are the same wherever the body is split, and with any line ending", () => {
  const body = `: hello\n\n${sent("a\ndata: b")}${sent({ type: "x" })}event: end\n\n`;
  const splits = fc.uniqueArray(fc.integer({ min: 1, max: body.length - 1 }));
  const property = fc.property(splits, fc.constantFrom("\n", "\r\n", "\r"), (cuts, ending) => {
    const text = body.replaceAll("\n", ending);
    const chunks = [0, ...cuts.sort((a, b) => a - b)].map((cut, i) => ({ text: text.slice(cut, cuts[i]), at: i }));
    const { events } = streamOf(chunks, text, "text/event-stream", undefined);
    expect(events.map(({ name, data }) => `${name} ${data}`)).toEqual(["message a\nb", 'x {"type":"x"}', "end "]);
  });
  fc.assert(property, { seed: 1 });
});

test("an endpoint's stream gives its text, reasoning, usage and time to the first token", async () => {
  const bytes = Buffer.from(sent(delta("ürich")));
  const inside = bytes.indexOf("ü") + 1;
  const thinking = sent({ model: "m-1", choices: [{ delta: { reasoning_content: "Hm" } }] });
  const usage = sent({ choices: [], usage: { prompt_tokens: 9, completion_tokens: 4 } });
  const pieces = [sent(delta("Z")), bytes.subarray(0, inside), 5, bytes.subarray(inside), sent(delta("", "stop"))];
  provider.respond = () => streamed([sent(delta("")), 60, thinking, 150, ...pieces, usage, DONE]);
  const hunt = await (await start({ stream: true })).hunt(1);
  const [reply] = hunt.replies;
  expect(provider.calls[0].body).toMatchObject({ stream: true, stream_options: { include_usage: true } });
  expect(reply).toMatchObject({ text: "Zürich", reasoning: "Hm", model: "m-1", inputTokens: 9, finish: COMPLETE });
  expect(reply.firstTokenMs).toBeGreaterThanOrEqual(55);
  expect(reply.firstTokenMs).toBeLessThan(reply.latencyMs);
  expect(hunt.usage.firstToken).toMatchObject({ maxMs: reply.firstTokenMs });
});

test.each([
  ["under the wrong content type", streamed([sent(delta("No", "stop"))], "application/json"), { text: "No" }],
  ["as JSON lines", streamed([line(delta("N")), line(delta("o", "stop"))], NDJSON), { text: "No" }],
  ["and never closed", streamed([sent(delta("No")), DONE, "hang"]), { text: "No" }],
  ["and reset after its end", streamed([sent(delta("No")), DONE, 20, "reset"]), { text: "No" }],
  ["out of tokens", streamed([sent(delta("It is", "length")), DONE]), { finish: TRUNCATED }],
  ["filtered", streamed([sent(delta("It", "content_filter: RECITATION"))]), { finish: FILTERED }],
  ["with a tool call", streamed([sent({ choices: [{ delta: { tool_calls: [{}] } }] }), DONE]), { finish: FAILED }],
])("an endpoint that streams unasked, %s", async (_, response, reply) => {
  expect((await check(fake, response)).reply).toMatchObject({ finish: COMPLETE, ...reply });
});

test("a model that only streams is asked again for a stream, without options that it refuses", async () => {
  const refuse = (message) => ({ status: 400, error: { message } });
  provider.respond = ({ body }) => {
    if (!body.stream) return refuse("This model only support stream mode, please enable the stream parameter.");
    return body.stream_options ? refuse("Unknown field: stream_options") : streamed([sent(delta("No")), DONE]);
  };
  expect((await (await start({ retries: 0 })).hunt(2)).replies).toMatchObject([{ text: "No" }, { text: "No" }]);
  expect(provider.calls).toHaveLength(4);
});

const texts = (...pieces: string[]): string[] => pieces.map((text) => sent({ text }));
const typed = (type: string, text: string): string => sent({ type, text });

test.each([
  ["deltas", "text", [...texts("It ", "is ", "1", "1"), DONE], "It is 11"],
  ["digits that look cumulative", "text", [...texts("1", "10"), DONE], "110"],
  ["cumulative text", "text", [...texts("It", "It is", "It is 11", "It is 11"), DONE], "It is 11"],
  [
    "cumulative text, edited at its end",
    "text",
    [...texts("It", "It is", "It is 9", "It [1] is 9"), DONE],
    "It [1] is 9",
  ],
  ["deltas, then the whole", "text", [typed("delta", "1"), typed("delta", "1"), typed("done", "11")], "11"],
  [
    "a last delta in the last event",
    "text",
    [sent({ text: "1", done: false }), sent({ text: "10", done: true })],
    "110",
  ],
  [
    "progress and thinking",
    "text",
    [typed("status", "Searching"), typed("thinking", "Hm"), typed("token", "No"), DONE],
    "No",
  ],
  ["chosen events", "event(b).text", [typed("a", "Yes"), typed("b", "No"), DONE], "No"],
  ["a replacement", "text", [typed("message", "Yes"), typed("message_replace", "No"), DONE], "No"],
  ["bare text", undefined, [sent("It is"), sent(" 1.0"), sent("0"), DONE], "It is 1.00"],
  ["quoted text", undefined, [sent('"It\\n"', "data"), sent('"is"', "data"), "event: end\n\n"], "It\nis"],
  ["a completion's deltas", "choices[0].message.content", [sent(delta("N")), sent(delta("o", "stop"))], "No"],
  ["JSON lines", "text", [line({ text: "N", done: false }), JSON.stringify({ text: "o", done: true })], "No"],
])("an application's stream of %s", async (_, path, parts, text) => {
  const { reply, problem } = await check(app(path), streamed(parts));
  expect({ problem, ...reply }).toMatchObject({ problem: "", text, firstTokenMs: expect.any(Number) });
  expect(provider.calls).toHaveLength(1);
});

test.each([
  ["an endpoint's, closed", fake, [sent(delta("It is 1"))], /broke off/],
  ["an endpoint's, reset", fake, [sent(delta("It is 1")), 20, "reset"], /broke off/],
  ["an endpoint's, empty", fake, [], /broke off/],
  ["an endpoint's, with an error", fake, [sent(delta("1")), sent({ error: { code: 429 } }), DONE], /rate limit/],
  ["reset", app("text"), [...texts("1"), 20, "reset"], /broke off/],
  ["inside an event", app("text", { "stream-end": "close" }), [...texts("1"), 'data: {"te'], /broke off/],
  ["inside a line", app("text"), [line({ text: "1" }), '{"te'], /broke off/],
  ["before done is true", app("text"), [line({ text: "1", done: false })], /broke off/],
  ["before the declared end", app("text", { "stream-end": "state=over" }), [...texts("1"), DONE], /broke off/],
  [
    "with an error event",
    app("text"),
    [...texts("1"), sent({ message: "Out of memory" }, "error"), DONE],
    /Out of memory/,
  ],
  ["with an error code", app("text"), [...texts("1"), sent({ code: 500, message: "No index" }), DONE], /No index/],
])("a stream that breaks off is no answer: %s", async (_, target, parts, problem) => {
  const result = await check(target, streamed(parts));
  expect([result.reply, result.problem]).toEqual([undefined, expect.stringMatching(problem)]);
});

test("streams that close early are asked again, even the very first, and are charged", async () => {
  const cut = (): boolean => provider.calls.length % 3 === 1;
  provider.respond = () => streamed(cut() ? texts("1") : [...texts("1", "9"), sent({}, "done")]);
  const { replies, usage } = await (await declare({ t: app("text", { "call-price": 1 }) })).hunt(3);
  expect(replies.map(({ text }) => text)).toEqual(["19", "19", "19"]);
  expect(usage).toMatchObject({ calls: 5, cost: 5 });
});

test.each([
  [{}, 4],
  [{ "stream-end": "close" }, 3],
])("an application that never marks its end, with %j, costs %i calls for 3", async (settings, calls) => {
  provider.respond = () => streamed(texts("N", "o"));
  const { replies } = await (await declare({ t: app("text", settings) })).hunt(3);
  expect([replies.map(({ text }) => text), provider.calls.length]).toEqual([["No", "No", "No"], calls]);
});

test("the Responses API, whole and streamed", async () => {
  const message = (...content) => ({ type: "message", content });
  const output = [{ type: "reasoning", summary: [{ text: "Hm" }] }, message({ type: "output_text", text: "No" })];
  const usage = { input_tokens: 10, output_tokens: 2000, output_tokens_details: { reasoning_tokens: 1990 } };
  const whole = { status: "completed", error: null, model: "o-1", output, usage };
  const settings = { "max-tokens": 9, "reasoning-effort": "low", "output-price": 10 };
  const target = { "base-url": `${provider.url}/responses`, model: "o", ...settings };
  const replyTo = async (response) => (await check(target, response)).reply;
  const expected = { text: "No", reasoning: "Hm", reasoningTokens: 1990, cost: 0.02, finish: COMPLETE };

  expect(await replyTo({ body: whole })).toMatchObject(expected);
  expect(provider.calls[0]).toMatchObject({
    url: "/v1/responses",
    body: { input: [{ role: "user" }], max_output_tokens: 9, reasoning: { effort: "low" } },
  });
  const piece = sent({ type: "response.output_text.delta", delta: "No" });
  const last = sent({ type: "response.completed", response: whole });
  expect(await replyTo(streamed([piece, last]))).toMatchObject({ ...expected, firstTokenMs: expect.any(Number) });
  expect(await replyTo(streamed([piece]))).toBeUndefined();
  for (const [more, finish] of [
    [{ status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }, TRUNCATED],
    [{ output: [message({ type: "refusal", refusal: "I cannot." })] }, FILTERED],
    [{ output: [{ type: "function_call" }] }, FAILED],
    [{ status: "failed", error: { code: "server_error" } }, undefined],
  ]) {
    expect((await replyTo({ body: { ...whole, ...more } }))?.finish).toBe(finish);
  }
});
