// Budgets and rate limits, over two gateways on one store.
import { create } from "@bufbuild/protobuf";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { sleep } from "../../libs/async.ts";
import { openPostgres } from "../../libs/db/postgres.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { Finish, QuestionSchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { Gateways } from "../support/gateways.ts";
import { until } from "../support/processes.ts";
import { mustSkip, Servers, whyNoServers } from "../support/servers/index.ts";
import { setUp } from "./support.ts";

const { provider, fake, start } = await setUp();
/** Each of the fake provider's replies has 42 tokens, and so costs 0.5. */
const PRICES = { "input-price": 10_000, "output-price": 50_000 };
const prompts = (...texts) => texts.map((prompt) => create(QuestionSchema, { prompt }));
const judging = (huntId, ...texts) => ({ huntId, target: "t", purpose: Purpose.JUDGE, questions: prompts(...texts) });
/** One gateway can pause a hunt while the other's last call is on its way. */
const allSent = ({ calls }) => until("the calls that were admitted", () => provider.calls.length >= calls);
const spanMs = () => provider.calls.at(-1).at - provider.calls[0].at;

describe("a budget", () => {
  test.each([
    [{ calls: 10 }, 10, /budget of 10 calls/],
    [{ tokens: 420n }, 13, /budget of 420 tokens/],
    [{ cost: 5 }, 13, /budget of 5 in cost/],
  ])("of %o is overrun by no more than the calls in flight, and can be raised", async (budget, most, reason) => {
    provider.reset(5);
    const gateways = await start(PRICES, 2, 2);
    const { id, paused, usage } = await gateways.hunt(20, { budget, concurrency: 4 });
    expect(paused).toMatch(reason);
    await allSent(usage);
    expect(provider.calls.length).toBeGreaterThanOrEqual(10);
    expect(provider.calls.length).toBeLessThanOrEqual(most);
    // A budget that is just enough lets the hunt finish.
    const raised = await gateways.hunt(20, {
      id,
      run: 2,
      budget: { calls: 20, tokens: 840n, cost: 10 },
      concurrency: 4,
    });
    expect(raised).toMatchObject({
      paused: undefined,
      usage: { calls: 20, inputTokens: 800n, outputTokens: 40n, cost: 10 },
    });
    expect(provider.calls).toHaveLength(20);
  });

  test("counts retries, and replies that come with no token counts", async () => {
    const gateways = await start();
    provider.respond = () => ({ status: 429, headers: { "retry-after-ms": "1" } });
    expect((await gateways.hunt(1, { budget: { calls: 2 } })).paused).toMatch(/budget of 2 calls/);
    expect(provider.calls).toHaveLength(2);
    provider.respond = () => ({ usage: null });
    expect((await gateways.hunt(9, { budget: { tokens: 30n } })).usage.estimatedCalls).toBe(2);
  });

  test("is charged an estimate for a call that times out", async () => {
    const gateways = await start({ "timeout-seconds": 0.05, "max-tokens": 100, "call-price": 1 });
    const holding = new AbortController();
    onTestFinished(() => holding.abort());
    provider.respond = () => sleep(60_000, holding.signal);
    const { paused, usage } = await gateways.hunt(1, { budget: { tokens: 100n } });
    expect(paused).toMatch(/budget of 100 tokens/);
    expect(usage).toMatchObject({ calls: 1, estimatedCalls: 1, outputTokens: 100n, cost: 1 });
  });

  test("in money needs a price", async () => {
    const gateways = await start();
    await expect(gateways.ledger.setTerms({ huntId: "h", target: "t", budget: { cost: 1 } })).rejects.toThrow(
      /no price/,
    );
    await gateways.ledger.setTerms({ huntId: "h", budget: { cost: 1 } });
    await expect(gateways.ledger.complete(judging("h", "a"))).rejects.toThrow(/no price/);
    expect(provider.calls).toEqual([]);
  });

  test("includes judge and rewrite calls, each of which is bought once", async () => {
    const gateways = await start(PRICES);
    const { id } = await gateways.hunt(2, { budget: { calls: 5 } });
    await gateways.ledger.complete({ huntId: id, target: "t", questions: prompts("rewrite") });
    const { replies } = await gateways.ledger.complete(judging(id, "a", "b", "a"));
    expect((await gateways.ledger.complete(judging(id, "a", "b", "a"))).replies).toEqual(replies);
    await expect(gateways.ledger.complete(judging(id, "c"))).rejects.toThrow(/budget of 5 calls/);
    const { usage } = await gateways.ledger.getUsage({ huntId: id });
    expect(provider.calls).toHaveLength(5);
    expect(usage).toMatchObject({
      calls: 5,
      cost: 2.5,
      budget: { calls: 5 },
      modelVersions: provider.calls.slice(0, 2).map(({ nonce }) => nonce),
    });
    expect(usage.purposes.map(({ purpose, usage }) => [purpose, usage.calls, usage.cost])).toEqual([
      [Purpose.TARGET, 2, 1],
      [Purpose.JUDGE, 2, 1],
      [Purpose.REWRITE, 1, 0.5],
    ]);
  });
});

describe("judge and rewrite calls", () => {
  test("have room while a hunt's are all in flight, and their outage pauses the hunt", async () => {
    const gateways = await start({ concurrency: 1 });
    const holding = new AbortController();
    const held = sleep(60_000, holding.signal);
    provider.respond = ({ prompt }) => (prompt === "bad" ? { status: 401 } : prompt === "a" ? undefined : held);
    const hunting = gateways.hunt(1, { id: "h" });
    await until("the first call", () => provider.inFlight);
    expect((await gateways.ledger.complete(judging("h", "a"))).replies).toHaveLength(1);
    await expect(gateways.ledger.complete(judging("h", "bad", "a2"))).rejects.toMatchObject({
      code: "failed_precondition",
    });
    expect((await hunting).paused).toMatch(/judge's model "t" failed.*--api-key-env/);
    expect(provider.calls).toHaveLength(3);
    holding.abort();
  });

  test("are made again for a grade that failed or whose model changed, and never for a rewrite", async () => {
    const { ledger, database } = await start({ retries: 0 });
    const ask = async (gateway, purpose, prompt) =>
      (await gateway.complete({ ...judging("h", prompt), purpose })).replies[0];
    const both = async (gateway, prompt) => [
      await ask(gateway, Purpose.JUDGE, prompt),
      await ask(gateway, Purpose.REWRITE, prompt),
    ];
    provider.respond = ({ prompt }) => (prompt === "a" ? { status: 400 } : undefined);
    expect((await both(ledger, "a")).map(({ finish }) => finish)).toEqual([Finish.FAILED, Finish.FAILED]);
    provider.reset();
    expect((await both(ledger, "a")).map(({ finish }) => finish === Finish.FAILED)).toEqual([false, true]);

    const [grade, rewrite] = await both(ledger, "b");
    const changed = new Gateways({ t: { ...fake, model: "newer" } }, [database]);
    onTestFinished(() => changed.stop());
    const [newGrade, newRewrite] = await both(changed.ledger, "b");
    expect(newGrade.model).not.toBe(grade.model);
    expect(newRewrite).toEqual(rewrite);
  });

  test("of a job that is no hunt have their own budget and stored replies", async () => {
    const { ledger } = await start();
    await ledger.setTerms({ jobId: "h", budget: { calls: 2 } });
    const read = (prompt) =>
      ledger.complete({ jobId: "h", target: "t", purpose: Purpose.IMPORT, questions: prompts(prompt) });
    for (const prompt of ["a", "a", "b"]) await read(prompt);
    await expect(read("c")).rejects.toThrow(/budget of 2 calls/);
    expect(provider.calls).toHaveLength(2);
    expect((await ledger.getUsage({ jobId: "h" })).usage.calls).toBe(2);
    expect((await ledger.getUsage({ huntId: "h" })).usage.calls).toBe(0);
    await expect(ledger.complete({ ...judging("h", "a"), purpose: Purpose.TARGET })).rejects.toThrow(/purpose/);
  });

  test("outside a hunt are not stored, and rewrites can be shared between hunts", async () => {
    const { ledger } = await start();
    for (const _ of [1, 2]) await ledger.complete(judging("", "a"));
    expect(provider.calls).toHaveLength(2);
    await ledger.setTerms({ huntId: "second", rewritesFrom: "first" });
    const rewrite = (huntId) => ledger.complete({ huntId, target: "t", questions: prompts("a") });
    const [first, second] = await Promise.all([rewrite("first"), rewrite("second")]);
    expect(second).toEqual(first);
  });
});

test("a deleted hunt leaves nothing, and late messages store nothing", async () => {
  const gateways = await start();
  const { id } = await gateways.hunt(5, { budget: { calls: 3 } });
  await gateways.ledger.setTerms({ huntId: id });
  await gateways.ledger.complete({ huntId: id, target: "t", questions: prompts("a") });
  const rows = async () =>
    (
      await sql`select hunt_id from gateway_pending union all select hunt_id from gateway_replies
      union all select hunt_id from gateway_completions`.execute(gateways.database.kysely)
    ).rows;
  expect(await rows()).toHaveLength(6);
  await gateways.announce(id, HuntState.DELETED);
  await gateways.announce(id, HuntState.RUNNING, { run: 2 });
  await until("the purge", async () => (await rows()).length === 0);
  await gateways.send(id, 5);
  await expect(gateways.ledger.complete(judging(id, "a"))).rejects.toThrow(/deleted/);
  await gateways.hunt(1, { id: "later" });
  expect(await rows()).toEqual([{ hunt_id: "later" }]);
  expect((await gateways.ledger.getUsage({ huntId: id })).usage).toMatchObject({
    calls: 0,
    purposes: [],
    modelVersions: [],
  });
});

// A slow machine only spreads calls further, so these bounds are all from below, with room for a late first call.
describe("a rate limit", () => {
  test.each([{ "requests-per-minute": 1200 }, { "tokens-per-minute": 1200 * 42, "max-tokens": 1 }])(
    "of %j holds over both gateways",
    async (limit) => {
      const gateways = await start(limit, 2, 4);
      const started = performance.now();
      await gateways.hunt(20, { concurrency: 8 });
      expect(provider.calls.at(-1).at - started).toBeGreaterThan(700);
    },
  );

  test("is shared evenly between a project's one small hunt and another's three large ones", async () => {
    const gateways = await start({ "requests-per-minute": 3000 }, 1, 64);
    for (const id of ["a:one", "a:two", "a:three"]) {
      await gateways.send(id, 500);
      await gateways.announce(id, HuntState.RUNNING, { concurrency: 64 });
    }
    await until("the large hunts", () => provider.calls.length > 3);
    await gateways.hunt(20, { id: "b:small", concurrency: 8, question: { prompt: "small" } });
    const order = provider.calls.map(({ prompt }) => prompt);
    // In order of arrival, its 20 calls would be spread among 150.
    expect(order.lastIndexOf("small") - order.indexOf("small")).toBeLessThan(70);
  });

  test("in the headers is kept with no refusal, and -1 there means nothing", async () => {
    const gateways = await start();
    for (const unit of ["requests", "tokens"]) {
      provider.reset();
      const header = (left, reset) => ({
        headers: { [`x-ratelimit-remaining-${unit}`]: left, [`x-ratelimit-reset-${unit}`]: reset },
      });
      provider.respond = () => (provider.calls.length === 1 ? header("0", "0m0.3s") : header("-1", "59s"));
      const started = performance.now();
      await gateways.hunt(3);
      expect(provider.calls[1].at - started).toBeGreaterThan(295);
      expect(spanMs()).toBeLessThan(50_000);
    }
  });

  test("holds back every question for as long as a refusal says", async () => {
    provider.respond = async () => {
      if (provider.calls.length === 1) return { status: 429, headers: { "retry-after-ms": "500" } };
      await until(
        "the refusal to be heard",
        async () => (await sql`select 1 from gateway_paces`.execute(gateways.database.kysely)).rows[0],
      );
      await sleep(1);
    };
    const gateways = await start();
    await gateways.hunt(6, { concurrency: 2 });
    expect(provider.calls[2].at - provider.calls[0].at).toBeGreaterThan(495);
  });
});

test.skipIf(mustSkip("the gateway on PostgreSQL", whyNoServers()))(
  "limits and a budget hold on PostgreSQL",
  async () => {
    const servers = await (await Servers.prepare()).start(["postgres"]);
    const databases = [1, 2].map(() => openPostgres(servers.postgres));
    const gateways = new Gateways({ t: { ...fake, "requests-per-minute": 3000 } }, databases, 3);
    onTestFinished(async () => {
      await gateways.stop();
      await Promise.all(databases.map((database) => database.close()));
      await servers.remove();
    });
    const started = performance.now();
    const { id, paused, usage } = await gateways.hunt(40, { budget: { calls: 30 }, concurrency: 6 });
    expect(performance.now() - started).toBeGreaterThan(29 * 20 - 40);
    await allSent(usage);
    expect([paused, provider.calls.length]).toEqual([expect.stringContaining("30 calls"), 30]);
    expect(await gateways.gauges()).toContainEqual({
      name: "target_blocked",
      labels: { target: "t", cause: "budget" },
      value: 1,
    });
    await gateways.announce(id, HuntState.DELETED);
    await until("the purge", async () => (await gateways.ledger.getUsage({ huntId: id })).usage.calls === 0);
  },
);
