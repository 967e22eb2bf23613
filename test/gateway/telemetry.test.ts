import { expect, test } from "vitest";
import { sleep } from "../../libs/async.ts";
import { addCount } from "../../libs/collections.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { installSink } from "../../libs/telemetry/metrics.ts";
import { promptAt } from "../support/gateways.ts";
import { until } from "../support/processes.ts";
import { delta, sent, streamed } from "../support/streams.ts";
import { setUp } from "./support.ts";

const { provider, start } = await setUp();
const valuesOf = async (gateways, gauge, pick) =>
  (await gateways.gauges()).filter(({ name }) => name === gauge).map(pick);

test("calls, tokens, cost and latency are counted, and a failed question is logged", async () => {
  const counts = {};
  const key = (name, labels) => [name, ...Object.values(labels)].join(" ");
  installSink({
    count: (name, labels, amount) => addCount(counts, key(name, labels), amount),
    observe: (name, labels) => addCount(counts, key(name, labels)),
  });
  const gateways = await start({ "call-price": 2 });
  expect(counts["target_calls_total t failed"]).toBe(0);
  provider.respond = ({ prompt }) => {
    if (provider.calls.length === 1) return { status: 429, headers: { "retry-after-ms": "1" } };
    return prompt === promptAt(1) ? { status: 400, error: { message: "Too odd" } } : undefined;
  };
  await gateways.hunt(2);
  // The second reply is the witness's.
  expect(counts).toMatchObject({
    "target_calls_total t replied": 2,
    "target_calls_total t throttled": 1,
    "target_calls_total t failed": 1,
    "target_tokens_total t input": 80,
    "target_tokens_total t output": 4,
    "target_cost_total t": 4,
    "target_call_duration_seconds t": 2,
  });
  expect(gateways.logged).toEqual([expect.stringMatching(/A question failed.*Too odd/)]);

  expect(counts).not.toHaveProperty(["target_first_token_seconds t"]);
  provider.respond = () => streamed([sent(delta("No", "stop"))]);
  await gateways.hunt(1);
  expect(counts["target_first_token_seconds t"]).toBe(1);
});

test("a pause shows its cause until the hunt is resumed or cancelled", async () => {
  const gateways = await start({ retries: 0 });
  const causes = () => valuesOf(gateways, "target_blocked", ({ labels }) => `${labels.target} ${labels.cause}`);
  const cases = [
    ["key", { status: 401 }],
    ["quota", { status: 429, error: { code: "insufficient_quota" } }],
    ["outage", { status: 503 }],
    ["other", { status: 404 }],
    ["budget", undefined, { calls: 0 }],
  ];
  for (const [i, [cause, response, budget]] of cases.entries()) {
    provider.respond = () => response;
    await gateways.hunt(2, { id: "h", run: i + 1, budget });
    expect(await causes()).toEqual([`t ${cause}`]);
  }
  expect(gateways.logged).toEqual(cases.map(() => expect.stringContaining("The hunt must pause")));
  await gateways.announce("h", HuntState.CANCELLED, { run: cases.length });
  await until("the cause to go", async () => (await causes()).length === 0);
});

test("only a running hunt's questions count as pending, and a target says who owns it", async () => {
  const gateways = await start({ owner: "search-team" });
  const pending = () => valuesOf(gateways, "pending_questions", ({ value }) => value);
  const holding = new AbortController();
  provider.respond = () => sleep(60_000, holding.signal);
  await gateways.send("h", 3);
  await gateways.announce("h", HuntState.RUNNING);
  await until("three to be pending", async () => (await pending())[0] === 3);
  await gateways.announce("h", HuntState.PAUSED);
  await until("none to be pending", async () => (await pending()).length === 0);
  holding.abort();
  expect(await valuesOf(gateways, "target_info", ({ labels }) => labels)).toContainEqual({
    target: "t",
    owner: "search-team",
    provider: "endpoint",
    model: "fake",
  });
});
