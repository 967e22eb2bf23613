// Review, resuming and deletion, with all six services in this process.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { buildProgram } from "../../apps/cli/program/index.ts";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { embeddedMode } from "../../apps/runtime/embedded.ts";
import { importPath } from "../../apps/runtime/graphs/find.ts";
import { SERVICE_NAMES } from "../../apps/runtime/names.ts";
import { assemble } from "../../apps/runtime/system.ts";
import { topics } from "../../libs/bus/topics.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { QuestionType, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { asCaller } from "../../libs/rpc/caller.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { silentLog } from "../../libs/telemetry/log.ts";
import { parseLines } from "../support/cli.ts";
import { scratch, until } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";

const dataDir = scratch();
const path = join(dataDir, "target.mjs");
writeFileSync(path, "export default (input) => globalThis.answerForAudit(input.question);");

/** Wrong on about half the questions, and always on the same ones. */
function sloppy({ id, type, expected }) {
  if (Number.parseInt(id[0], 16) % 2) return expected;
  return {
    "yes-no": expected === "Yes" ? "No" : "Yes",
    mc: expected === "A" ? "B" : "A",
    wh: `Quux${id.replace(/\d/g, "")}`,
  }[type];
}
beforeEach(() => {
  globalThis.answerForAudit = sloppy;
});

async function open(names = SERVICE_NAMES, tuning = {}) {
  const mode = embeddedMode(dataDir, silentLog);
  const system = await assemble(names, mode, {
    targets: new Map([["app", { kind: "module", path }]]),
    log: silentLog,
    ...tuning,
  });
  system.start();
  return { mode, system, api: createClients(PUBLIC_API, asCaller(system.transport, "ada")) };
}
const { mode, system, api } = await open();
afterAll(() => system.stop());
const world = writeWorld(scratch());

const run = async (statement) => (await sql.raw(statement).execute((await mode.database()).kysely)).rows;
const records = async (huntId) => (await api.records.listRecords({ huntId })).records;
const hunt = async (id) => (await api.hunts.getHunt({ id })).hunt;

async function start(id, graph, settings = {}, concurrency = undefined) {
  await importPath(api, world, graph);
  const usual = {
    graph,
    target: "app",
    rounds: 1,
    questions: 18,
    strategy: "random",
    judge: { method: "levenshtein", noAppeal: true },
  };
  await api.hunts.startHunt({ id, concurrency, settings: { ...usual, ...settings } });
}
async function finish(id) {
  await until(`hunt ${id}`, async () => (await hunt(id)).state !== HuntState.RUNNING);
  expect(await hunt(id)).toMatchObject({ state: HuntState.FINISHED });
  return records(id);
}
const hunted = (id, ...rest) => start(id, ...rest).then(() => finish(id));

/** Pauses the hunt while it asks its `count`th question from now. */
function pauseAt(id, count) {
  let asked = 0;
  const { promise, resolve } = withResolvers();
  globalThis.answerForAudit = async (question) => {
    if (++asked === count) {
      await api.hunts.pauseHunt({ id });
      await until(
        "the pause",
        async () => (await run(`select running from gateway_hunts where hunt_id = '${id}'`))[0].running === 0,
      );
      resolve();
    }
    return sloppy(question);
  };
  return promise;
}
function withResolvers() {
  let resolve: (value?: unknown) => void;
  const promise = new Promise((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

/** Runs a command in this process, on the same data directory. */
async function command(...args) {
  const output = { stdout: "", stderr: "", code: undefined };
  const spies = ["stdout", "stderr"].map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text, done) => {
      output[name] += text;
      done?.();
      return true;
    }),
  );
  try {
    await buildProgram((code) => Object.assign(output, { code })).parseAsync([...args, "--data-dir", dataDir], {
      from: "user",
    });
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return output;
}

const isFinding = ({ verdict }) => verdict.kind === VerdictKind.INCORRECT;
const asked = (all) => all.map(({ round, slot, question, verdict }) => [round, slot, question.id, verdict.kind]);

test("stopped after 7 of 20, resumed twice, with a verdict sent twice and a review meanwhile, a hunt asks the same", async () => {
  const settings = { rounds: 2, questions: 20, strategy: "paper" };
  const unbroken = await hunted("unbroken", "resumed", settings);
  const stopped = pauseAt("broken", 7);
  await start("broken", "resumed", settings, 1);
  await stopped;
  const [first] = await until("7 records", async () => (await records("broken")).length >= 7 && records("broken"));
  expect((await records("broken")).length).toBeLessThan(20);
  await (await mode.bus()).publish(topics.verdicts, [first]);
  await api.reviews.reviewRecord({ huntId: "unbroken", round: 1, slot: 0, mark: ReviewMark.WRONG_FACT });
  const stoppedAgain = pauseAt("broken", 3);
  await api.hunts.resumeHunt({ id: "broken" });
  await stoppedAgain;
  await api.hunts.resumeHunt({ id: "broken" });
  expect(unbroken).toHaveLength(40);
  expect(asked(await finish("broken"))).toEqual(asked(unbroken));
});

test("later hunts accept an answer that review accepted, and drop what it rejected", async () => {
  const before = await hunted("before", "taught");
  const alias = before.find((each) => isFinding(each) && each.question.type === QuestionType.WH);
  const [fact, bad] = before.filter((each) => isFinding(each) && each.question.type !== QuestionType.WH);
  const mark = ({ slot }, word) => command("review", "mark", "before", "--record", `0/${slot}`, "--mark", word);
  const queued = async (...flags) => parseLines((await command("review", "list", "before", "--json", ...flags)).stdout);

  expect((await mark(alias, "wrong-verdict")).stdout).toContain(`accepting "${alias.reply.text}"`);
  const accepted = (await hunted("accepted", "taught"))[alias.slot];
  expect(accepted).toMatchObject({ question: { id: alias.question.id }, verdict: { kind: VerdictKind.CORRECT } });

  await mark(fact, "wrong-fact");
  await mark(bad, "bad-question");
  expect(await queued("--reviewed")).toHaveLength(3);
  expect(await queued()).toHaveLength(before.filter(isFinding).length - 3);
  const about = ({ question }) => JSON.stringify(question.facts);
  const after = await hunted("after", "taught");
  expect(after).toHaveLength(18);
  expect(after.map(about)).not.toContain(about(fact));
  expect(after.filter(({ question }) => question.type === bad.question.type).map(about)).not.toContain(about(bad));
  expect((await hunt("after")).manifest.settings.reviews).toBe(3);
  expect(asked(await hunted("ignoring", "taught", { reviews: 0 }))).toEqual(asked(before));

  const { stdout, stderr } = await command("export", "before", "--format", "chat");
  expect(parseLines(stdout)).toHaveLength(before.filter(isFinding).length - 3);
  expect(stderr).toMatch(/Suite before-same-facts: \d+ questions.*\nSuite before-control: \d+ questions/);
});

test("verify exits 1 when either copy of a hunt was altered, and checks a report's head after a review", async () => {
  await hunted("checked", "verified");
  const { auditHead, startedBy } = await hunt("checked");
  await api.reviews.reviewRecord({ huntId: "checked", mark: ReviewMark.REAL_ERROR });
  const verify = (...flags) => command("audit", "verify", "checked", ...flags);
  expect(await verify("--head", auditHead)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("sound, 18 records"),
  });
  expect(startedBy).toBe("ada");
  expect((await command("audit", "log", "checked")).stdout).toMatch(
    /started by ada\n.*\n.*finished\n.*real-error, by ada\n$/,
  );

  const damage = async (statement) => {
    if (statement) await run(statement);
    const { code, stdout } = await verify();
    expect(code).toBe(1);
    return stdout;
  };
  expect((await verify("--head", "0".repeat(64))).code).toBe(1);
  expect(await damage("delete from evaluator_outcomes where hunt_id = 'checked' and position = 2")).toContain(
    "Reports count",
  );
  expect(await damage("delete from audit_records where hunt_id = 'checked' and position = 5")).toContain(
    "Record 0/5 was removed",
  );
  expect(await damage("delete from audit_hunts where hunt_id = 'checked'")).toContain("whole trail is missing");
  expect(await command("audit", "verify")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("checked: DAMAGED"),
  });
});

/** Every table that still has rows of a hunt. */
async function tablesWith(id) {
  const tables = await run(
    "select t.name from sqlite_schema t, pragma_table_info(t.name) c where t.type = 'table' and c.name = 'hunt_id'",
  );
  const found = [];
  for (const { name } of tables)
    if ((await run(`select 1 from ${name} where hunt_id = '${id}'`)).length > 0) found.push(name);
  return found.sort();
}
const TOMBSTONES = ["audit_entries", "audit_hunts", "gateway_hunts"];

test("deleting a hunt purges every service, frees its graph, is recorded, and is final", async () => {
  const all = await hunted("doomed", "freed");
  const { auditHead } = await hunt("doomed");
  mkdirSync(join(dataDir, "hunts/doomed"), { recursive: true });
  await expect(api.hunts.deleteGraph({ graph: "freed" })).rejects.toThrow("doomed");
  expect((await command("delete", "doomed", "--dry-run")).stdout).toBe("Would delete hunt doomed.\n");
  expect(await records("doomed")).toHaveLength(18);

  await api.deletions.deleteHunt({ id: "doomed", note: "A mistake" });
  const bus = await mode.bus();
  for (const topic of [topics.questions, topics.replies, topics.verdicts]) await bus.publish(topic, all);
  await hunted("bystander", "other");
  expect(await tablesWith("doomed")).toEqual(TOMBSTONES);
  expect(existsSync(join(dataDir, "hunts/doomed"))).toBe(false);
  expect((await command("audit", "log", "doomed")).stdout).toMatch(/deleted by ada: A mistake\n$/);
  expect((await command("audit", "verify", "doomed", "--head", auditHead)).code).toBe(0);
  expect((await command("delete", "doomed")).code).toBe(0);
  await expect(api.deletions.deleteHunt({ id: "never" })).rejects.toMatchObject({ code: "not_found" });
  await expect(start("doomed", "freed")).rejects.toThrow("was deleted");
  expect((await api.hunts.deleteGraph({ graph: "freed" })).deleted).toHaveLength(1);
});

test("the retention rule deletes old hunts, keeps those in use, and completes a deletion that was cut short", async () => {
  await Promise.all(["old", "young", "cut-short", "approved"].map((id) => hunted(id, "aged")));
  await hunted("teacher", "studied");
  await api.gates.approveBaseline({ name: "main", huntId: "approved" });
  const blocked = withResolvers();
  const asking = withResolvers();
  globalThis.answerForAudit = (question) => {
    asking.resolve();
    return blocked.promise.then(() => sloppy(question));
  };
  await start("learner", "studied", { strategy: "learned", rounds: 2 });
  await asking.promise;
  await expect(api.deletions.deleteHunt({ id: "learner" })).rejects.toThrow("it is running");
  await run(
    "update evaluator_hunts set ended_at = ended_at - 31 * 86400000 where id in ('old', 'teacher', 'approved')",
  );
  expect(await command("delete", "--older-than-days", "30", "--dry-run")).toMatchObject({
    stdout: "Would delete hunt old.\n",
    stderr: expect.stringMatching(/it is the baseline "main".*\n.*"learner" learns from it/),
  });
  blocked.resolve();
  await finish("learner");

  const alone = await open(["evaluator"]);
  await expect(alone.api.deletions.deleteHunt({ id: "cut-short" })).rejects.toThrow("not running in this process");
  await alone.system.stop();
  expect(await tablesWith("cut-short")).toContain("audit_records");

  const server = await open(SERVICE_NAMES, { adoptsAll: true, retentionDays: 30 });
  await until(
    "the sweep",
    async () =>
      (await run("select id from evaluator_deletions where id in ('old', 'teacher') and event is null")).length === 2,
  );
  await server.system.stop();
  for (const id of ["old", "teacher", "cut-short"]) expect(await tablesWith(id)).toEqual(TOMBSTONES);
  for (const id of ["young", "approved"]) expect(await records(id)).toHaveLength(18);
  expect((await command("audit", "log", "old")).stdout).toContain(
    "deleted by retention rule: It ended more than 30 days ago.",
  );
});
