// Hunts on two replicas of each of the six services, with real Kafka, Neo4j and PostgreSQL, under faults.
import { execFile } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { SERVICE_NAMES } from "../../apps/runtime/names.ts";
import { exportRecords, recordPages } from "../../apps/runtime/results/records.ts";
import { retryOnOutage, sleep } from "../../libs/async.ts";
import { kafkaClient, partitioner } from "../../libs/bus/kafka-client.ts";
import { decodeRecord, encodeRecord, recordKey } from "../../libs/domain/record.ts";
import { packageFile } from "../../libs/paths.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { HuntService } from "../../libs/proto/halluhunter/evaluator/v1/evaluator_pb.ts";
import { Random } from "../../libs/random.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { createClient } from "../../libs/rpc/route.ts";
import { halluhunter, parseLines, readRecords, readSummary } from "../support/cli.ts";
import { Cluster } from "../support/cluster.ts";
import { installed, scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { scriptedReply } from "../support/reader.ts";
import { mustSkip, Servers, whyNoServers } from "../support/servers/index.ts";
import { writeWorld } from "../support/world.ts";
import { violations } from "./checker.ts";

const CONCURRENCY = 6;
const MAX_CALLS = 8;
const LEASE_SECONDS = 6;
const SETTINGS = {
  graph: "world",
  target: "fake",
  topics: ["people", "places"],
  rounds: 3,
  questions: 24,
  seed: 5,
  judge: { noAppeal: true },
};
const FLAGS = [
  "--no-appeal",
  "--topic",
  "people",
  "--topic",
  "places",
  "--rounds",
  "3",
  "--questions",
  "24",
  "--seed",
  "5",
];
const run = promisify(execFile);

describe.skipIf(mustSkip("the cluster tests", whyNoServers()))("a cluster", () => {
  const folder = scratch();
  const world = writeWorld(folder, 400);
  const [provider, slow] = [new Provider(), new Provider()];
  let servers: Servers;
  let cluster: Cluster;
  let unready: number[];
  let calm = [];
  let hunts = 0;

  const patiently = (work) => retryOnOutage(work, AbortSignal.timeout(200_000));
  const getHunt = async (id) => (await patiently(() => cluster.api.hunts.getHunt({ id }))).hunt;
  const start = async (settings = {}, concurrency = CONCURRENCY) => {
    const id = `hunt-${++hunts}`;
    await patiently(() =>
      cluster.api.hunts.startHunt({ id, requestId: id, concurrency, settings: { ...SETTINGS, ...settings } }),
    );
    return id;
  };
  const finish = async (id) => {
    await until(`${id} to stop`, async () => (await getHunt(id)).state !== HuntState.RUNNING, 200_000);
    expect(await getHunt(id)).toMatchObject({
      state: HuntState.FINISHED,
      auditHead: expect.stringMatching(/^\w{64}$/),
    });
  };
  const noncesOf = (records) => new Map(records.map((record) => [recordKey(record), record.reply.model]));

  /** Runs the hunt, calls `fault` in round 1 while calls are in flight, and gives what the checker needs. */
  async function huntThrough(fault) {
    provider.reset(150);
    const { id, stored } = await whileHeld(async () => {
      const id = await start();
      await until("round 1", () => provider.calls.length > 32);
      return { id, stored: await servers.sql(`select record from gateway_replies where hunt_id = '${id}'`) };
    }, 32);
    await fault(id);
    await finish(id);
    return patiently(async () => {
      let [lines, records] = ["", []];
      for await (const text of exportRecords(cluster.api, id, "jsonl")) lines += text;
      for await (const page of recordPages(cluster.api, id)) records = [...records, ...page];
      const noncesBefore = noncesOf(stored.map(({ record }) => decodeRecord(record)));
      return { id, records: parseLines(lines), calls: provider.calls, noncesBefore, noncesAfter: noncesOf(records) };
    });
  }

  async function withKafka(use) {
    const kafka = kafkaClient(servers.kafka);
    const producer = kafka.producer({ createPartitioner: partitioner });
    const consumer = kafka.consumer({ groupId: `test-${++hunts}`, maxWaitTimeInMs: 100 });
    const heard = [];
    await Promise.all([producer.connect(), consumer.connect()]);
    await consumer.subscribe({ topics: [/^halluhunter\./], fromBeginning: true });
    await consumer.run({
      eachMessage: async ({ topic, message: { key, value } }) => void heard.push({ topic, key: String(key), value }),
    });
    const send = ({ topic, key, value }) => producer.send({ topic, messages: [{ key, value }] });
    return use({ heard, send }).finally(() => Promise.all([producer.disconnect(), consumer.disconnect()]));
  }

  /** Says everything that was ever said of the hunt again, twice, in another order. */
  const replay = (id) =>
    withKafka(async ({ heard, send }) => {
      const own = () => heard.filter(({ key }) => key.split("/")[0] === id);
      const count = (name) => own().filter(({ topic }) => topic === `halluhunter.${name}`).length;
      // Kafka keeps no order between topics: the verdicts can be heard before their questions.
      const said = { questions: 48, replies: 24, verdicts: 24, "hunt-events": 2 };
      await until("the hunt's messages", () => Object.entries(said).every(([name, least]) => count(name) >= least));
      for (const message of new Random(id).shuffle([...own(), ...own()])) await send(message);
    });

  /** Holds the replies to all but the first `free` calls for the length of `work`, so that the hunt cannot end first. */
  async function whileHeld(work, free = 0) {
    let release = () => {};
    const released = new Promise((resolve) => {
      release = () => resolve(undefined);
    });
    provider.respond = (call) => (provider.calls.indexOf(call) < free ? undefined : released);
    try {
      return await work();
    } finally {
      release();
    }
  }

  // It knows every control, gets most questions wrong, and holds to about half of its answers.
  const firm = join(folder, "firm.mjs");
  writeFileSync(
    firm,
    `export default ({ question: { purpose, type, expected, id } }) =>
      purpose === "control" || id < (purpose ? "8" : "3") ? expected
        : type === "wh" ? "Dunmarrow" : { Yes: "No", No: "Yes", A: "B" }[expected] ?? "A";`,
  );
  const ruler = new Provider();
  const isAppeal = ({ prompt }) => prompt.includes("rule on its appeal");
  const rule = ({ prompt }) => {
    // As the judge model, it also grades the WH replies that the rules doubt.
    if (!isAppeal({ prompt })) return { content: "INCORRECT" };
    const rulings = ["WRONG", "DOUBTFUL", "BOTH", "UNFAIR", "UNSURE"];
    return { content: `${rulings[new Random(prompt).below(rulings.length)]}\nThat is the ruling.` };
  };

  /** A hunt of all three kinds on a public graph, in which `ruler` rules on the appeals. */
  async function appealedHunt(id: string, ...where: string[]) {
    const run = (...args) => halluhunter(folder, [...args, ...where]);
    await run("graph", "import", world, "--name", "doubted", "--authority", "public");
    const flags = `--graph doubted --target firm --judge-model ruler --types yes-no,mc,wh --id ${id} --out ${id}`;
    const { code, stderr } = await run("hunt", ...flags.split(" "), ...FLAGS.slice(1));
    expect(code, stderr).toBe(0);
    const { appeals, rounds, usage } = readSummary(join(folder, id));
    const queue = parseLines((await run("review", "list", id, "--json")).stdout);
    return {
      records: readRecords(join(folder, id)),
      appeals,
      rounds,
      queue: queue.map(({ round, slot, verdict }) => [verdict, round, slot]),
      calls: usage.calls,
    };
  }
  let appealedCalmly: Awaited<ReturnType<typeof appealedHunt>>;

  beforeAll(async () => {
    await Promise.all([provider.start(), slow.start(), ruler.start()]);
    servers = await Servers.prepare();
    const targets = {
      fake: { "base-url": provider.url, model: "fake" },
      slow: { "base-url": slow.url, model: "slow" },
      firm: { "target-module": firm },
      ruler: { "base-url": ruler.url, model: "ruler" },
    };
    const config = { targets, "lease-seconds": LEASE_SECONDS, "gateway-concurrency": MAX_CALLS };
    cluster = await Cluster.prepare(servers, { replicas: () => 2, partitions: 2, config });
    await cluster.start(cluster.replicas, "livez");
    const stateful = cluster.replicas.filter(({ name }) => name !== "question-gen");
    unready = await Promise.all(stateful.map(async ({ http }) => (await fetch(`${http}/readyz`)).status));
    await servers.start();
    await cluster.start();

    const embedded = await halluhunter(folder, [
      "hunt",
      "--graph",
      world,
      ...provider.flags,
      ...FLAGS,
      "--out",
      "embedded",
    ]);
    expect(embedded.code, embedded.stderr).toBe(0);
    calm = readRecords(join(folder, "embedded"));
    ruler.respond = rule;
    writeFileSync(join(folder, "targets.json"), JSON.stringify({ targets }));
    appealedCalmly = await appealedHunt("appealed-embedded", "--config", "targets.json");
    const imported = await halluhunter(folder, ["graph", "import", world, "--server", cluster.address]);
    expect(imported.code, imported.stderr).toBe(0);
  });
  afterEach(() => cluster.start());
  afterAll(async () => {
    await cluster?.stop();
    await servers?.remove();
    provider.stop();
    slow.stop();
    ruler.stop();
  });

  test("services start before their servers, alive but not ready", () => {
    expect(unready).toEqual(Array(10).fill(503));
  });

  test("a hunt of all three kinds, with appeals, gives the records, calls and review queue of one process", async () => {
    expect(await appealedHunt("appealed", "--server", cluster.address)).toEqual(appealedCalmly);
    const { records, queue } = appealedCalmly;
    const ruledOn = records.filter(({ appeal }) => appeal?.ruling);
    const distinct = (key) => [...new Set(ruledOn.map((record) => record[key]))].sort();
    expect(records).toHaveLength(72);
    expect(distinct("type")).toEqual(["mc", "wh", "yes-no"]);
    expect(distinct("verdict")).toEqual(["correct", "disputed", "incorrect", "unreadable"]);
    expect([queue[0][0], queue.at(-1)[0]]).toEqual(["disputed", "incorrect"]);
  });

  test("an import's reader is called through the gateway, and what it found is kept", async () => {
    provider.reset();
    const fact = { question: "Can opened Norvika filters be returned?", value: "no", quote: "cannot be returned" };
    provider.respond = (call) => scriptedReply([fact], call);
    writeFileSync(join(folder, "returns.md"), "# Returns\n\nOpened Norvika filters cannot be returned.\n");
    const args = ["graph", "import", "returns.md", "--json", "--server", cluster.address, "--reader", "fake"];
    expect(JSON.parse((await halluhunter(folder, args)).stdout)).toMatchObject({ facts: 1, reader: { calls: 2 } });
    expect(JSON.parse((await halluhunter(folder, args.slice(0, -2))).stdout)).toMatchObject({ facts: 1 });
    provider.reset();
  });

  test("SIGKILL of every judge and gateway in the middle of appeals", async () => {
    ruler.reset();
    ruler.respond = (call) => (isAppeal(call) ? new Promise(() => {}) : rule(call));
    const hunting = appealedHunt("appealed-twice", "--server", cluster.address);
    await Promise.race([hunting, until("a ruling that is held", () => ruler.calls.some(isAppeal))]);
    expect(ruler.calls.some(isAppeal)).toBe(true);
    await Promise.all([...cluster.of("judge"), ...cluster.of("target-gateway")].map(({ daemon }) => daemon.stop()));
    ruler.respond = rule;
    await cluster.start();
    expect(await hunting).toEqual({ ...appealedCalmly, calls: expect.any(Number) });
  });

  test.each(["gRPC", "HTTP"])("a hunt over %s gives the records and figures of one process", async (out) => {
    const server = out === "HTTP" ? cluster.of("evaluator")[1].http : cluster.address;
    const result = await halluhunter(folder, [
      "hunt",
      "--server",
      server,
      "--graph",
      world,
      "--target",
      "fake",
      ...FLAGS,
      "--out",
      out,
    ]);
    expect(result.code, result.stderr).toBe(0);
    expect(calm).toHaveLength(72);
    expect(readRecords(join(folder, out))).toEqual(calm);
    const [clustered, embedded] = [readSummary(join(folder, out)), readSummary(join(folder, "embedded"))];
    expect(clustered.rounds).toEqual(embedded.rounds);
    expect(clustered.relations).toEqual(embedded.relations);
    expect(clustered.weakSpots).toEqual(embedded.weakSpots);
  });

  test.each(SERVICE_NAMES)("SIGKILL of every %s", async (name) => {
    const outcome = await huntThrough(async () => {
      await Promise.all(cluster.of(name).map(({ daemon }) => daemon.stop()));
      await sleep(1000);
      await cluster.start();
    });
    expect(violations(outcome, calm, name === "target-gateway" ? CONCURRENCY : 0)).toEqual([]);
    const { usage } = (await patiently(() => cluster.api.hunts.getSummary({ huntId: outcome.id }))).summary;
    expect(usage?.interruptedCalls ?? 0).toBeGreaterThanOrEqual(outcome.calls.length - calm.length);
  });

  test.each(["judge", "target-gateway", "audit"] as const)("a hunt says that it waits for the %s", async (name) => {
    const down = `The ${name} service is unavailable: nothing is listening at`;
    const outcome = await huntThrough(async (id) => {
      await Promise.all(cluster.of(name).map(({ daemon }) => daemon.stop()));
      await until("its reason", async () => (await getHunt(id)).reason.includes(down));
      const lines = cluster.of("evaluator").flatMap(({ daemon }) => daemon.log.split("\n"));
      expect(lines.some((line) => line.includes(`"hunt":"${id}"`) && line.includes(down))).toBe(true);
      const readiness = await fetch(`${cluster.of("evaluator")[0].http}/readyz`);
      expect(await readiness.json()).toEqual({ status: "degraded", outages: [expect.stringContaining(down)] });
      if (name !== "audit") await expect(cluster.api.hunts.startHunt({ settings: SETTINGS })).rejects.toThrow(down);
      await cluster.start();
    });
    expect(violations(outcome, calm, name === "target-gateway" ? CONCURRENCY : 0)).toEqual([]);
  });

  test.each(["kafka", "neo4j", "postgres"])("a crash and restart of %s", async (name) => {
    const outcome = await huntThrough(async () => {
      await servers.kill(name);
      // kg would ride out the crash on the graph that it holds in memory.
      if (name === "neo4j") for (const { daemon } of cluster.of("kg")) await daemon.stop().then(() => daemon.start());
      await sleep(2000);
      await servers.start([name]);
    });
    expect(violations(outcome, calm, name === "postgres" ? CONCURRENCY : 0)).toEqual([]);
  });

  test("a gateway frozen past its lease", async () => {
    const [frozen, other] = cluster.of("target-gateway");
    await other.daemon.stop("SIGTERM");
    const outcome = await huntThrough(async (id) => {
      await whileHeld(async () => {
        await sleep(500);
        await until("a call that is held", () => provider.inFlight > 0);
        frozen.daemon.signal("SIGSTOP");
      });
      await cluster.start([other]);
      await until("round 2 without it", async () => (await getHunt(id)).round === 2).finally(() =>
        frozen.daemon.signal("SIGCONT"),
      );
    });
    expect(outcome.calls.length).toBeGreaterThan(calm.length);
    expect(violations(outcome, calm, CONCURRENCY)).toEqual([]);
  });

  test("an evaluator frozen past its lease loses the hunt to another", async () => {
    const outcome = await huntThrough(async (id) => {
      const [{ owner }] = await servers.sql(`select owner from evaluator_hunts where id = '${id}'`);
      const { daemon } = cluster.of("evaluator").find((each) => each.daemon.pid === Number(owner.split(" ")[1]));
      daemon.signal("SIGSTOP");
      await until("round 2 without it", () => provider.calls.length > 48).finally(() => daemon.signal("SIGCONT"));
    });
    expect(violations(outcome, calm, 0)).toEqual([]);
  });

  test("SIGTERM drains every service, and no call is repeated", async () => {
    const outcome = await huntThrough(async () => {
      provider.latencyMs = 1500;
      await sleep(300);
      const codes = await Promise.all(cluster.replicas.map(({ daemon }) => daemon.stop("SIGTERM")));
      expect(codes).toEqual(Array(12).fill(0));
      provider.latencyMs = 0;
      await cluster.start();
    });
    expect(violations(outcome, calm, 0)).toEqual([]);
  });

  test("messages duplicated and reordered", async () => {
    expect(violations(await huntThrough((id) => whileHeld(() => replay(id))), calm, 0)).toEqual([]);
  });

  test("the checker fails when deduplication is off", async () => {
    // The ledger forgets each reply as it stores it, and which rounds have closed, so it cannot know a question that comes again.
    await servers.sql(`create function forget() returns trigger language plpgsql as $$ begin
      delete from gateway_replies where hunt_id = new.hunt_id and position = new.position; return null; end $$`);
    await servers.sql("create trigger forget after insert on gateway_replies for each row execute function forget()");
    await servers.sql(`create function reopen() returns trigger language plpgsql as $$ begin
      new.closed_before = 0; return new; end $$`);
    await servers.sql("create trigger reopen before update on gateway_hunts for each row execute function reopen()");
    const outcome = await huntThrough((id) => whileHeld(() => replay(id))).finally(() =>
      servers.sql("drop function forget, reopen cascade"),
    );
    expect(violations(outcome, calm, CONCURRENCY)).toContain("more calls repeated than were in flight");
  });

  test("bytes that are no message go to the dead letters, and change nothing", async () => {
    const poison = (id) =>
      withKafka(async ({ heard, send }) => {
        for (const topic of ["questions", "replies", "verdicts", "hunt-events"]) {
          await send({ topic: `halluhunter.${topic}`, key: `${id}/1/23`, value: Buffer.from([255, 255, 255]) });
        }
        // Verdicts and events have two consumers each.
        await until(
          "dead letters",
          () => heard.filter(({ topic, key }) => topic.endsWith("letters") && key === `${id}/1/23`).length >= 6,
        );
      });
    expect(violations(await huntThrough(poison), calm, 0)).toEqual([]);
  });

  test("a question that is poison every time fails, and its round still closes", async () => {
    provider.reset();
    const id = await whileHeld(async () => {
      const started = await start({ rounds: 1 }, 1);
      await until("the first call", () => provider.calls.length === 1);
      const last = `where hunt_id = '${started}' and position = 23`;
      const [{ record }] = await until("the last question", async () => {
        const rows = await servers.sql(`select record from gateway_pending ${last}`);
        return rows.length > 0 && rows;
      });
      const poisoned = decodeRecord(record);
      poisoned.judge = { ...poisoned.judge, method: "no such method" };
      await servers.sql(
        `update gateway_pending set record = '\\x${Buffer.from(encodeRecord(poisoned)).toString("hex")}' ${last}`,
      );
      return started;
    });
    await finish(id);
    expect((await cluster.api.hunts.getSummary({ huntId: id })).summary.total.failed).toBe(1);
    expect(provider.calls).toHaveLength(24);
  });

  test("a stuck target, a paused hunt and a large hunt do not hold up a small one", async () => {
    provider.reset(300);
    slow.respond = () => new Promise(() => {});
    const quick = { rounds: 1, topics: [], types: [QuestionType.YES_NO, QuestionType.MC] };
    const [stuck, paused] = [
      await start({ ...quick, target: "slow", questions: 100 }, 100),
      await start({ ...quick, questions: 500 }),
    ];
    await cluster.api.hunts.pauseHunt({ id: paused });
    const large = await start({ ...quick, questions: 1500 }, 100);
    // There are two partitions, and eight times as many calls in flight.
    await until(
      "both targets to be busy",
      () => slow.inFlight === 2 * MAX_CALLS && provider.mostInFlight === 2 * MAX_CALLS,
    );
    await finish(await start({ ...quick, questions: 20 }));
    expect((await getHunt(large)).judged).toBeLessThan(1000);
    expect(await getHunt(stuck)).toMatchObject({ judged: 0, state: HuntState.RUNNING });
    expect(provider.mostInFlight).toBe(2 * MAX_CALLS);
    for (const id of [stuck, paused, large]) await cluster.api.hunts.cancelHunt({ id });
  });

  test.skipIf(mustSkip("the grpcurl test", installed("grpcurl", "-version") ? undefined : "grpcurl is not installed."))(
    "grpcurl lists the services and runs a hunt",
    async () => {
      provider.reset();
      const grpcurl = async (address, what, data) =>
        (await run("grpcurl", ["-plaintext", ...(data ? ["-d", JSON.stringify(data)] : []), address, what])).stdout;
      const door = cluster.of("evaluator")[0].grpc;
      const listed = await grpcurl(door, "list");
      expect(listed).toContain("halluhunter.evaluator.v1.HuntService");
      expect(listed).toContain("halluhunter.judge.v1.JudgeService");
      expect(listed).not.toMatch(/LedgerService|SealService/);
      const service = "halluhunter.evaluator.v1.HuntService";
      await grpcurl(door, `${service}/StartHunt`, { id: "by-grpcurl", settings: { ...SETTINGS, rounds: 1 } });
      expect(await grpcurl(door, `${service}/WatchHunt`, { id: "by-grpcurl" })).toContain("HUNT_STATE_FINISHED");
      await expect(grpcurl(door, `${service}/GetHunt`, { id: "nope" })).rejects.toThrow(/Code: NotFound/);
      for (const { grpc } of cluster.replicas)
        expect(await grpcurl(grpc, "grpc.health.v1.Health/Check")).toContain('"SERVING"');

      const cases = [{ question: { expected: "Paris" }, reply: { text: "It is Paris." } }];
      const judged = await grpcurl(cluster.of("judge")[0].grpc, "halluhunter.judge.v1.JudgeService/JudgeReplies", {
        cases,
      });
      expect(judged).toContain("VERDICT_KIND_CORRECT");
      const { subject, relation, object } = calm[0].facts[0];
      const orders = [{ facts: [{ subject, relation, object }], type: "QUESTION_TYPE_YES_NO", expected: "Yes" }];
      const method = "halluhunter.question_gen.v1.QuestionService/MakeQuestions";
      expect(await grpcurl(cluster.of("question-gen")[0].grpc, method, { graph: "world", orders })).toContain(
        calm[0].labels[0].subject,
      );
    },
  );

  test.skipIf(
    mustSkip("the Python test", installed("python3", "-c", "import grpc_tools") ? undefined : "It needs grpcio-tools."),
  )("the Python example uploads a graph and runs a hunt", async () => {
    provider.reset();
    const stubs = scratch();
    await run("sh", [packageFile("examples/python/generate.sh"), stubs]);
    expect(existsSync(join(stubs, "halluhunter"))).toBe(true);
    const args = [
      packageFile("examples/python/hunt.py"),
      cluster.of("evaluator")[0].grpc,
      "fake",
      packageFile("examples/planets.csv"),
    ];
    const { stdout } = await run("python3", args, { env: { ...process.env, PYTHONPATH: stubs } });
    expect(stdout).toMatch(/round 0: accuracy \d+%.*round 1: accuracy \d+%.*expected/s);
  });

  // Last, because the cluster stays locked.
  test("the first key locks every evaluator, and a request_id is then its caller's own at each", async () => {
    provider.reset();
    const tokens = [];
    for (const name of ["ann", "bo"])
      tokens.push((await cluster.runBeside("key", "create", name, "--role", "operator")).stdout.trim());
    const startAt = ({ grpc }, token, seed = 5) => {
      const transport = connectGrpc([grpc], { token });
      return createClient(HuntService, transport)
        .startHunt({ requestId: "shared", settings: { ...SETTINGS, rounds: 1, seed } })
        .then(({ hunt }) => hunt.id)
        .finally(() => transport.close());
    };
    const ids = [];
    for (const door of cluster.of("evaluator")) {
      await expect(startAt(door, undefined)).rejects.toMatchObject({ code: "unauthenticated" });
      ids.push([await startAt(door, tokens[0]), await startAt(door, tokens[1])]);
      await expect(startAt(door, tokens[0], 6)).rejects.toMatchObject({ code: "already_exists" });
    }
    expect(ids[1]).toEqual(ids[0]);
    expect(ids[0][0]).not.toBe(ids[0][1]);
  });
});
