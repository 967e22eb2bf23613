// HTTP applications and modules: conversations, what they report beside the answer, and their cost.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import { packageFile } from "../../libs/paths.ts";
import { Finish } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { scratch } from "../support/processes.ts";
import { DONE, delta, sent, streamed } from "../support/streams.ts";
import { setUp } from "./support.ts";

const { provider, declare } = await setUp();
const app = (more = {}) => ({ url: provider.url, body: { q: "{question}" }, "answer-path": "answer", ...more });
const check = async (target: object) => (await declare({ t: target })).targets.checkTarget({ name: "t" });

function moduleOf(result: string): object {
  const file = join(scratch(), "app.mjs");
  writeFileSync(file, `export default () => (${result});`);
  return { "target-module": file };
}

/** Each turn goes to a gateway of its own, so the second has only what was stored with the first. */
async function twoTurns(target: object) {
  const [first] = (await (await declare({ t: target })).hunt(1)).records;
  const turns = [
    {
      prompt: first.question.prompt,
      text: first.question.text,
      reply: first.reply.text,
      conversation: first.reply.conversation,
    },
  ];
  const question = { turns, prompt: "Sure?", text: "Sure?" };
  return [first.reply, ...(await (await declare({ t: target })).hunt(1, { question })).replies];
}
const bodies = () => provider.calls.map(({ body }) => body);
const user = (content: string) => ({ role: "user", content });
const EARLIER = [user("Is 0 odd?"), { role: "assistant", content: "No" }];

test.each([
  [{ m: ["x", "{messages}"] }, { m: ["x", ...EARLIER, user("Sure?")] }],
  [
    { q: "{question}", h: "{history}" },
    { q: "Sure?", h: EARLIER },
  ],
  [{ q: "{question}" }, { q: "User: Is 0 odd?\n\nAssistant: No\n\nUser: Sure?" }],
])("the body %j carries the conversation", async (body, second) => {
  provider.respond = () => ({ body: { answer: "No" } });
  await twoTurns(app({ body }));
  expect(bodies()[1]).toEqual(second);
});

test.each([
  ["id", { body: { answer: "No", id: "c-1" } }, "c-1"],
  ["header(X-Chat)", { body: { answer: "No" }, headers: { "x-chat": "c-1" } }, "c-1"],
  ["header(set-cookie)", { body: { answer: "No" }, headers: { "set-cookie": "s=1; Path=/" } }, "s=1"],
  ["event(start).id", streamed([sent({ id: "c-1" }, "start"), sent({ id: "m-1", answer: "No" }), DONE]), "c-1"],
])("the id at %s is sent with the next turn alone", async (path, response, id) => {
  provider.respond = () => response;
  await twoTurns(app({ body: { q: "{question}", id: "{conversation}" }, "conversation-path": path }));
  expect(bodies()).toEqual([{ q: "Is 0 odd?" }, { q: "Sure?", id }]);
});

test("an id of our own is kept for the next turn", async () => {
  provider.respond = () => ({ body: { answer: "No" } });
  await twoTurns(app({ body: { q: "{question}", id: "{conversation}", call: "{uuid}" } }));
  const [first, second] = bodies();
  expect(second).toEqual({ q: "Sure?", id: first.id, call: expect.not.stringContaining(first.call) });
});

test("a call opens one conversation for each question", async () => {
  provider.respond = () => ({ body: { answer: "No", id: `c/${provider.calls.length}` } });
  const target = app({
    url: `${provider.url}/{conversation}`,
    "open-conversation": { url: provider.url },
    "conversation-path": "id",
  });
  await twoTurns(target);
  await check(target);
  expect(provider.calls.map(({ url }) => url)).toEqual(["/v1", "/v1/c%2F1", "/v1/c%2F1", "/v1", "/v1/c%2F4"]);
  expect((await check({ ...target, "conversation-path": "key" })).problem).toMatch(/no id .* at key.*id: text/);
});

test.each([
  ["length", Finish.TRUNCATED],
  ["content_filter", Finish.FILTERED],
  ["tool_calls", Finish.FAILED],
  ["from_cache", Finish.COMPLETE],
])("an application passes on the finish reason %s", async (finish_reason, finish) => {
  provider.respond = () => ({ body: { answer: "It is", finish_reason } });
  expect((await check(app())).reply.finish).toBe(finish);
});

test("passages and traces are bounded, and hold no secret", async () => {
  vi.stubEnv("APP_KEY", "key-0123456789");
  const sources = [{ page_content: "Uses key-0123456789" }, { sku: 1 }, ...[..."abcdefg"].map((x) => x.repeat(30_000))];
  provider.respond = () => ({ body: { answer: "No", sources }, headers: { "x-trace": "t-1" } });
  const http = app({ "api-key-env": "APP_KEY", "passages-path": "sources", "trace-path": "header(x-trace)" });
  for (const target of [http, moduleOf(JSON.stringify({ text: "No", passages: sources, trace: "t-1" }))]) {
    const { passages, trace } = (await check(target)).reply;
    expect([...passages.slice(0, 2), passages[2].length, trace]).toEqual(["Uses [key]", '{"sku":1}', 20_000, "t-1"]);
    expect(passages.join("")).toHaveLength(100_000);
  }
});

test("a cost budget holds on reported tokens, and is refused where there are none", async () => {
  const prices = { "input-price": 1, "output-price": 1000 };
  const usage = { input_tokens: 0, output_tokens: 2000 };
  provider.respond = () => ({ body: { answer: "No", meta: usage } });
  const gateways = await declare({
    http: app({ ...prices, "usage-path": "meta" }),
    module: { ...moduleOf("{ text: 'No', usage: { outputTokens: 2000 } }"), ...prices },
    silentHttp: app(prices),
    silentModule: { ...moduleOf("'No'"), ...prices },
    byCall: app({ "call-price": 2 }),
  });
  const budget = { cost: 3 };
  for (const target of ["http", "module", "byCall"]) {
    await gateways.ledger.setTerms({ huntId: target, target, budget });
    expect(await gateways.hunt(5, { target, budget })).toMatchObject({
      paused: expect.stringMatching(/budget of 3/),
      usage: { calls: 2, cost: 4 },
    });
  }
  for (const target of ["silentHttp", "silentModule"]) {
    await expect(gateways.ledger.setTerms({ huntId: target, target, budget })).rejects.toThrow(/reports none/);
    // As when the test call failed, and the hunt began.
    expect((await gateways.hunt(5, { target, budget })).paused).toMatch(/reports none/);
  }
});

test.each([
  [{ body: { status: "ok", data: { sources: [{ text: "Paris is big." }], reply: "I cannot say." } } }, "data.reply"],
  [{ body: { messages: [user("Is Paris the capital of France?"), { content: "Yes" }] } }, "messages[-1].content"],
  [{ body: [{ id: "a1", "out.put": "Yes" }] }, '[0]["out.put"]'],
  [streamed([sent({ id: "1", v: "Ye" }), sent({ id: "2", v: "s" }), DONE]), "v"],
  [streamed([sent({ text: "Wait a moment" }, "note"), sent({ text: "Yes" }, "token"), DONE]), "event(token).text"],
  [streamed([sent(delta("Ye")), sent(delta("s", "stop"))]), "choices[0].delta.content"],
])("a response that cannot be read is described, with the path that reads it: %#", async (response, path) => {
  provider.respond = () => response;
  const { problem } = await check(app({ "answer-path": undefined }));
  expect(problem).toMatch(/Its response is .*: text/);
  expect(problem.split("Set answer-path: ")[1]).toBe(path);
  expect((await check(app({ "answer-path": path }))).reply.text).toMatch(/^(Yes|I cannot say.)$/);
});

// Each of these answers in the shapes that the application's source gives, and only to the request that it takes.
const RECIPES = {
  dify({ url, body }) {
    if (url !== "/v1/chat-messages" || !body.inputs || !body.user || !body.query) return { status: 400 };
    const ids = { task_id: "t", message_id: "m-1", conversation_id: body.conversation_id ?? "c-1" };
    const metadata = { usage: { prompt_tokens: 7 }, retriever_resources: [{ document_name: "d", content: "Passage" }] };
    const pieces = ["N", "o"].map((answer) => sent({ event: "message", ...ids, answer }));
    return streamed(["event: ping\n\n", ...pieces, sent({ event: "message_end", ...ids, metadata })]);
  },
  ragflow({ url, body }) {
    if (url.endsWith("/sessions")) return { body: { code: 0, data: { id: "c-1", name: body.name } } };
    const answer = body.session_id && body.question ? "No" : "Hi! I'm your assistant.";
    const data = { answer, id: "m-1", reference: { chunks: [{ id: "k", content: "Passage" }] } };
    return body.stream === false ? { body: { code: 0, data } } : { status: 400 };
  },
  "open-webui"({ url, body }) {
    if (url !== "/api/chat/completions" || !body.model || !body.messages[0].content) return { status: 400 };
    const sources = [{ source: { id: "kb" }, document: ["Passage"], metadata: [{}] }];
    return streamed([sent({ sources }), sent(delta("No", "stop")), DONE]);
  },
  langserve({ url, body }) {
    if (!url.endsWith("/stream") || !body.input) return { status: 422 };
    const chunks = [{ context: [{ page_content: "Passage", type: "Document" }] }, { answer: "N" }, { answer: "o" }];
    return streamed([
      sent({ run_id: "m-1" }, "metadata"),
      ...chunks.map((each) => sent(each, "data")),
      "event: end\r\n\r\n",
    ]);
  },
};

test.each([
  ["dify", { trace: "m-1", inputTokens: 7 }, { conversation_id: "c-1", query: "Sure?" }],
  ["ragflow", { trace: "m-1" }, { session_id: "c-1", question: "Sure?" }],
  ["open-webui", {}, { messages: [...EARLIER, user("Sure?")] }],
  ["langserve", { trace: "m-1" }, { input: { input: "Sure?", chat_history: EARLIER } }],
])("the documented recipe for %s", async (name, reported, secondTurn) => {
  const blocks = readFileSync(packageFile("docs/applications.md"), "utf8").matchAll(/```yaml\n(.*?)```/gs);
  const recipe = [...blocks].map(([, yaml]) => yaml).find((yaml) => parse(yaml).targets?.[name]);
  const target = parse(recipe.replace(/https?:\/\/[^/]+/g, `http://127.0.0.1:${provider.port}`)).targets[name];
  if (target["api-key-env"]) vi.stubEnv(target["api-key-env"], "key-0123456789");
  provider.respond = RECIPES[name];
  const reply = { text: "No", passages: ["Passage"], ...reported };
  expect(await twoTurns(target)).toMatchObject([reply, reply]);
  expect(bodies().at(-1)).toMatchObject(secondTurn);
});
