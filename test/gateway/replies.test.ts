// What comes back from a provider, and what the gateway makes of it.
import { expect, test, vi } from "vitest";
import { Finish } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { promptAt } from "../support/gateways.ts";
import { setUp } from "./support.ts";

const { provider, fake, declare, start } = await setUp();
const { COMPLETE, TRUNCATED, FILTERED, FAILED } = Finish;
const only =
  (slot, response) =>
  ({ prompt }) =>
    prompt === promptAt(slot) ? response : undefined;

test("thinking, refusals, filters and cut-off replies are each told apart", async () => {
  const parts = [
    { type: "thinking", thinking: [{ type: "text", text: "Yes?" }] },
    { type: "text", text: "No" },
  ];
  const thought = { text: "No", reasoning: "Yes?", finish: COMPLETE };
  const cases = [
    [{ content: "<think>Yes?</think>No" }, thought],
    [{ content: "Yes?</think>\n\nNo" }, thought],
    [{ content: "No <thinking>Yes?</thinking>" }, thought],
    [{ content: "No", message: { reasoning: "Yes?" } }, thought],
    [{ content: "No", message: { reasoning_content: "Yes?" } }, thought],
    [{ content: parts }, thought],
    [{ content: "[THINK]Yes?[/THINK]No" }, thought],
    [{ content: "It is", finishReason: "hiccup" }, { finish: FAILED }],
    [{ content: "One moment.", message: { tool_calls: [{ id: "1" }] } }, { finish: FAILED }],
    [{ content: " No\n" }, { text: " No\n", reasoning: "" }],
    [{ content: "<think>Yes, since" }, { text: "", reasoning: "Yes, since", finish: TRUNCATED }],
    [
      { content: "The answer is", finishReason: "length" },
      { text: "The answer is", finish: TRUNCATED },
    ],
    [
      { content: null, message: { refusal: "I cannot help." } },
      { text: "I cannot help.", finish: FILTERED, error: "refusal" },
    ],
    [{ content: null, finishReason: "content_filter" }, { finish: FILTERED }],
    [
      { content: null, finishReason: "tool_calls" },
      { text: "", finish: FAILED },
    ],
    ...["content_filter", "invalid_prompt", "content_policy_violation", "data_inspection_failed"].map((code) => [
      { status: 400, error: { code } },
      { finish: FILTERED, error: code },
    ]),
    [
      { usage: { prompt_tokens: 9, completion_tokens: 70, completion_tokens_details: { reasoning_tokens: 64 } } },
      { inputTokens: 9, outputTokens: 70, reasoningTokens: 64 },
    ],
    [
      { usage: { prompt_tokens: 9, completion_tokens: 1, total_tokens: 74 } },
      { outputTokens: 65, reasoningTokens: 64 },
    ],
  ];
  provider.respond = ({ prompt }) => cases[Number(/\d+/.exec(prompt))][0];
  const { replies } = await (await start({ retries: 0 })).hunt(cases.length, { concurrency: 8 });
  expect(replies).toMatchObject(cases.map(([, reply]) => reply));
  expect(provider.calls).toHaveLength(cases.length);
});

test.each([
  ["then it answers", { content: "No" }, { text: "No", finish: COMPLETE, outputTokens: 4, cost: 2 }],
  ["then it is truncated", { content: "", finishReason: "length" }, { finish: TRUNCATED, outputTokens: 4, cost: 2 }],
  ["or that many are refused", { status: 400 }, { finish: TRUNCATED, outputTokens: 2, cost: 1 }],
])("a reply that ran out before its answer gets one try with more tokens, %s", async (_, second, reply) => {
  provider.respond = ({ body }) => (body.max_tokens === 500 ? { content: null, finishReason: "length" } : second);
  const { replies, usage } = await (await start({ "max-tokens": 500, "call-price": 1 })).hunt(1);
  expect(provider.calls.map(({ body }) => body.max_tokens)).toEqual([500, 2000]);
  expect(replies).toMatchObject([reply]);
  expect(usage).toMatchObject({ calls: 2, cost: reply.cost });
});

test("max_tokens becomes max_completion_tokens when it is refused, and stays so", async () => {
  const error = { code: "unsupported_parameter", param: "max_tokens" };
  provider.respond = ({ body }) => ("max_tokens" in body ? { status: 400, error } : undefined);
  const { replies } = await (await start({ "max-tokens": 9 })).hunt(3);
  expect(replies.map(({ finish }) => finish)).toEqual([COMPLETE, COMPLETE, COMPLETE]);
  expect(provider.calls.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 9, 9, 9]);
});

test("a temperature is sent only if it was set, and its refusal is explained", async () => {
  const error = { code: "unsupported_value", param: "temperature", message: "Non pris en charge" };
  provider.respond = ({ body }) => ("temperature" in body ? { status: 400, error } : undefined);
  const gateways = await declare({ t: fake, warm: { ...fake, temperature: 0 } });
  expect((await gateways.hunt(2)).paused).toBeUndefined();
  expect((await gateways.hunt(2, { target: "warm" })).paused).toMatch(/refuses this temperature: take it out/);
});

const spent = [
  "credit_balance_exhausted",
  "organization_spend_limit_exceeded",
  "project_spend_limit_exceeded",
  "organization_usage_limit_exceeded",
];

test("what a person must mend pauses the hunt after one call, and its questions stay open", async () => {
  const gateways = await start();
  const geminiKey = [{ error: { code: 400, status: "INVALID_ARGUMENT", details: [{ reason: "API_KEY_INVALID" }] } }];
  const cases = [
    [{ status: 429, error: { type: "insufficient_quota" } }, /billing/],
    ...["insufficient_quota", ...spent].map((code) => [{ status: 429, error: { code } }, /billing/]),
    [{ status: 402 }, /billing/],
    [{ body: { error: { code: 402, message: "No credits" } } }, /402 No credits.*billing/],
    [
      { status: 400, error: { type: "invalid_request_error", message: "Your credit balance is too low" } },
      /balance is too low/,
    ],
    [{ status: 401 }, /No key was sent.*--api-key-env NAME/],
    [{ status: 403 }, /No key was sent/],
    [{ status: 400, body: geminiKey }, /No key was sent/],
    [{ status: 404, body: "<h1>Not found</h1>" }, /Check the model's name, and the path/],
    [{ status: 307, headers: { location: `${provider.url}/elsewhere` } }, /moved to .*elsewhere/],
    [{ status: 429, headers: { "retry-after": "86400" } }, /wait of 86400 s/],
    [{ status: 503, headers: { "retry-after": new Date(Date.now() + 7_200_000).toUTCString() } }, /wait of \d{4} s/],
    [{ status: 429, body: [{ error: { details: [{ retryDelay: "3600s" }] } }] }, /wait of 3600 s/],
    [{ status: 500, headers: { "x-should-retry": "false" } }, /answered 500/],
  ];
  for (const [i, [response, reason]] of cases.entries()) {
    provider.respond = () => response;
    const { paused, replies } = await gateways.hunt(3, { id: "stuck", run: i + 1 });
    expect({ paused, replies, calls: provider.calls.length }).toEqual({
      paused: expect.stringMatching(reason),
      replies: [],
      calls: i + 1,
    });
  }
  provider.reset();
  const { replies } = await gateways.hunt(3, { id: "stuck", run: cases.length + 1 });
  expect(replies.map(({ finish }) => finish)).toEqual([COMPLETE, COMPLETE, COMPLETE]);
});

test("what passes is tried again, whatever its wording", async () => {
  const soon = { "retry-after-ms": "5", "retry-after": "86400" };
  const faults = [
    {
      status: 429,
      headers: soon,
      error: { code: "rate_limit_exceeded", message: "insufficient_quota: check your billing" },
    },
    { status: 503, headers: soon, error: { code: "slow_down" } },
    { status: 408 },
    { status: 409 },
    { status: 500, error: { message: "content_filter is down" } },
    { status: 400, headers: { "x-should-retry": "true" } },
    { body: { error: { code: 502, message: "Upstream failed" } } },
    { content: "Ye", finishReason: "insufficient_system_resource" },
    { body: '{"choices": [{"mess' },
    { stream: (response) => response.destroy() },
  ];
  const left = [...faults];
  provider.respond = ({ prompt }) => left.splice(Number(/\d+/.exec(prompt)), 1, undefined)[0];
  const { replies, usage } = await (await start({ retries: 1 })).hunt(faults.length, { concurrency: 10 });
  expect(replies.map(({ finish }) => finish)).toEqual(faults.map(() => COMPLETE));
  expect(usage).toMatchObject({ calls: 2 * faults.length, throttledCalls: 2 });
});

test.each([{ status: 500 }, { status: 429 }, { content: null, finishReason: "length" }])(
  "with no retries, %j gets exactly one request",
  async (response) => {
    provider.respond = () => response;
    await (await start({ retries: 0 })).hunt(1);
    expect(provider.calls).toHaveLength(1);
  },
);

test("a reply of no bounded size, or with no end, is cut off", async () => {
  const flood = (response) => {
    const more = () => response.write(" ".repeat(2 ** 20), (error) => error || more());
    more();
  };
  const trickle = (response) => {
    const timer = setInterval(() => response.write(" "), 10);
    response.on("close", () => clearInterval(timer));
  };
  const gateways = await declare({ t: fake, brief: { ...fake, "timeout-seconds": 0.2, retries: 0 } });
  provider.respond = only(0, { stream: flood });
  expect((await gateways.hunt(1)).replies).toMatchObject([
    { finish: TRUNCATED, error: expect.stringContaining("8 MiB") },
  ]);
  provider.respond = () => ({ content: "x".repeat(300_000), message: { reasoning: "y".repeat(300_000) } });
  const [long] = (await gateways.hunt(1)).replies;
  expect([long.finish, long.text.length + long.reasoning.length]).toEqual([TRUNCATED, 200_000]);
  provider.respond = () => ({ stream: trickle });
  expect((await gateways.hunt(1, { target: "brief" })).paused).toMatch(/No reply came within 0.2 s/);
});

test("one question that is forbidden fails alone", async () => {
  provider.respond = only(1, { status: 403 });
  const { replies } = await (await start()).hunt(3);
  expect(replies.map(({ finish }) => finish)).toEqual([COMPLETE, FAILED, COMPLETE]);
});

test("the same question for two targets, or two hunts, is asked each time", async () => {
  const gateways = await declare({ t: fake, twin: fake });
  const hunts = [await gateways.hunt(1), await gateways.hunt(1), await gateways.hunt(1, { target: "twin" })];
  expect(new Set(hunts.map(({ replies }) => replies[0].model)).size).toBe(3);
});

test("no secret comes back, in any form that a provider may quote it", async () => {
  const [key, token] = ["sk-live/AbCdEf+0123456789ZyXw", 'tok"en-9876543210'];
  vi.stubEnv("MY_KEY", key);
  vi.stubEnv("MY_TOKEN", `Token ${token}`);
  const quoted = [key, token, encodeURIComponent(key), btoa(key), JSON.stringify(token)].join(" ");
  const gateways = await start({ "api-key-env": "MY_KEY", headers: { "X-Auth-Token": `\${MY_TOKEN}` } });
  provider.respond = () => ({
    body: { model: key, choices: [{ message: { content: `No ${quoted}`, reasoning: quoted } }] },
  });
  const answered = await gateways.hunt(1);
  expect(provider.calls[0].headers).toMatchObject({ authorization: `Bearer ${key}`, "x-auth-token": `Token ${token}` });
  const reasons = [];
  for (const message of [
    quoted,
    `${"x ".repeat(145)}${key}`,
    `${key.slice(0, 20)}...`,
    `sk-live***********${key.slice(-4)}`,
  ]) {
    provider.respond = () => ({ status: 401, error: { message } });
    reasons.push((await gateways.hunt(1)).paused);
  }
  const output = JSON.stringify([answered.replies, answered.usage.modelVersions, reasons, gateways.logged]);
  expect(output).not.toMatch(new RegExp(`sk-live|AbCd|ZyXw|9876|${btoa(key).slice(0, 8)}`));
  expect(answered.replies[0].text).toMatch(/^No \[key\]/);
  expect(reasons).toEqual(Array(4).fill(expect.stringContaining("[key]")));
});

test.each([
  ["dashscope", { status: 429, error: { code: "insufficient_quota" } }, /rate limit/],
  ["dashscope", { status: 400, error: { code: "Arrearage" } }, /billing/],
  ["openai", { status: 429, error: { code: "insufficient_quota" } }, /billing/],
  ["openrouter", { status: 402, error: { metadata: { limit_source: "openrouter_in_flight_budget" } } }, /rate limit/],
  ["openrouter", { status: 402, error: { metadata: { limit_source: "openrouter_credits" } } }, /billing/],
  ["gemini", { body: { choices: [{ finish_reason: "content_filter: PROHIBITED_CONTENT" }] } }, /was filtered/],
  ["gemini", { content: "It is", finishReason: "content_filter: RECITATION" }, /was filtered/],
  ["deepseek", { status: 400, error: { message: "Content Exists Risk" } }, /was filtered/],
])("%s's %j", async (preset, response, problem) => {
  provider.respond = () => response;
  expect((await (await start({ provider: preset })).targets.checkTarget({ name: "t" })).problem).toMatch(problem);
});

test("a dry run gives no ceiling where max-tokens leaves thinking unlimited", async () => {
  const qwen = { ...fake, provider: "dashscope", "max-tokens": 1000, "output-price": 1000 };
  const gateways = await declare({ qwen, bounded: { ...qwen, "max-tokens-field": "max_completion_tokens" } });
  const ceiling = async (target) => (await gateways.targets.estimateCalls({ target, questions: [{}] })).costAtMaxTokens;
  expect([await ceiling("qwen"), await ceiling("bounded")]).toEqual([undefined, 1]);
});
