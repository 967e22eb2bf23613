// Appeals within a hunt: its budget, its concurrency, its later rounds, its gate, and review.
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { sleep } from "../../libs/async.ts";
import { recordJson } from "../../libs/domain/record-json.ts";
import { ExportFormat } from "../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { GateState } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { History } from "../../services/evaluator/hunt/planning/history.ts";
import { withTargets } from "../support/hunting.ts";
import { hunt, importGraph, MC, PUBLIC, ruler, scripted, settingsOf, YES_NO } from "./support.ts";

const using = (targets, use) =>
  withTargets(
    Object.fromEntries(Object.entries(targets).map(([name, { definition }]) => [name, definition])),
    async (api) => {
      await importGraph(api, PUBLIC);
      return use(api);
    },
  );

async function settled(api, id: string) {
  for await (const { hunt } of api.hunts.watchHunt({ id })) if (hunt.state !== HuntState.RUNNING) return hunt;
}

const all = (stream) => Readable.from(stream).toArray();

const recordsOf = async (api, huntId: string) => (await api.records.listRecords({ huntId })).records;

test("appeals keep to the budget and the concurrency, and neither resuming nor rejudging buys one twice", async () => {
  const [target, judge] = [scripted(), ruler("WRONG")];
  let [inFlight, most] = [0, 0];
  const { application } = target.definition;
  target.definition.application = async (input) => {
    most = Math.max(most, ++inFlight);
    await sleep(5);
    inFlight--;
    return application(input);
  };
  const calls = () => target.asked.length + judge.prompts.length;
  await using({ target, judge }, async (api) => {
    const settings = settingsOf({ questions: 20, judge: { model: "judge" } });
    await api.hunts.startHunt({ id: "short", settings, concurrency: 2, budget: { calls: 45 } });
    expect(await settled(api, "short")).toMatchObject({
      state: HuntState.PAUSED,
      reason: expect.stringMatching(/budget/),
    });
    expect(calls()).toBe(45);
    await api.hunts.resumeHunt({ id: "short", budget: { calls: 1000 } });
    expect(await settled(api, "short")).toMatchObject({ state: HuntState.FINISHED, findings: 20 });
    expect([calls(), most]).toEqual([20 + 8 + 3 * 20, 2]);
    const resumed = (await recordsOf(api, "short")).map(recordJson);

    expect((await all(api.rejudging.rejudgeHunt({ id: "short" }))).at(-1).changes).toEqual([]);
    expect(calls()).toBe(88);
    expect((await recordsOf(api, "short")).map(recordJson)).toEqual(resumed.map((each) => ({ ...each, revision: 1 })));
    expect((await hunt(api, { questions: 20, judge: { model: "judge" } })).records).toEqual(resumed);
  });
});

test("rejudging can add a judge model's rulings, or take the appeals away", async () => {
  const target = scripted();
  await using({ target, judge: ruler("SAME") }, async (api) => {
    const { id } = await hunt(api);
    const asked = target.asked.length;
    const totalAfter = async (judge) => {
      await all(api.rejudging.rejudgeHunt({ id, judge }));
      return (await api.hunts.getSummary({ huntId: id })).summary.total;
    };
    expect(await totalAfter({ model: "judge" })).toMatchObject({ correct: 4 });
    expect(await totalAfter({ noAppeal: true })).toMatchObject({ incorrect: 4 });
    expect(target.asked).toHaveLength(asked);
  });
});

test("a caller of the judge cannot have it ask a target", async () => {
  const target = scripted();
  await using({ target }, async (api) => {
    const [{ question, reply, judge }] = await recordsOf(api, (await hunt(api)).id);
    const asked = target.asked.length;
    const { verdicts } = await api.judge.judgeReplies({ cases: [{ question, reply }], settings: judge });
    expect([verdicts[0].appeal, target.asked.length]).toEqual([undefined, asked]);
  });
});

test("a disputed reply teaches the search nothing, and an unfair question is not asked again in any type", async () => {
  await using({ target: scripted(), judge: ruler("UNFAIR") }, async (api) => {
    const [disputed] = await recordsOf(api, (await hunt(api)).id);
    const history = new History();
    history.add(disputed);
    expect([history.lessons, history.errors.size, history.hasAsked(YES_NO, disputed.question.facts)]).toEqual([
      [],
      0,
      false,
    ]);

    const [unfair] = await recordsOf(api, (await hunt(api, { judge: { model: "judge" } })).id);
    const later = new History();
    await later.addEarlier([unfair]);
    history.add(unfair);
    for (const each of [history, later])
      expect([MC, YES_NO].map((type) => each.hasAsked(type, unfair.question.facts))).toEqual([true, true]);
  });
});

test("disputes fail gates, and are never training data", async () => {
  await using({ target: scripted() }, async (api) => {
    for (const gate of [{ maxWrong: 0.5 }, { minAccuracy: 0.5 }]) {
      const { id, summary } = await hunt(api, { questions: 40, gate });
      expect([summary.total.disputed, summary.hunt.gateState]).toEqual([40, GateState.FAILED]);
      for (const format of [ExportFormat.CHAT, ExportFormat.PREFERENCE, ExportFormat.PROMPTFOO]) {
        expect((await all(api.records.exportRecords({ huntId: id, format }))).at(-1).exported).toBe(0);
      }
    }
  });
});

test("a comparison says when appeals cleared errors on one side alone", async () => {
  await using({ target: scripted({ recorded: "Yes" }), twin: scripted({ recorded: "Yes" }) }, async (api) => {
    const ids = [];
    for (const more of [{}, { target: "twin" }, { judge: { noAppeal: true } }])
      ids.push((await hunt(api, { relation: "tutor", ...more })).id);
    const caveats = async (a, b) => (await api.comparisons.compareHunts({ a, b })).comparison.caveats;
    expect(await caveats(ids[0], ids[1])).toEqual([]);
    expect(await caveats(ids[2], ids[0])).toEqual([expect.stringContaining(`Only "${ids[0]}" had appeals`)]);
  });
});

test("review starts with what several targets dispute, then other disputes, then findings, page by page", async () => {
  const firmAbout = (subjects: () => string[]) =>
    scripted({
      own: ({ facts }) => (subjects().includes(facts[0].subject) ? "Yes" : "No"),
      recorded: ({ facts }) => (subjects().includes(facts[0].subject) ? "No" : "Yes"),
    });
  let subjects: string[] = [];
  const targets = {
    target: firmAbout(() => [subjects[2], subjects[4], subjects[5]]),
    other: firmAbout(() => [subjects[4]]),
  };
  await using(targets, async (api) => {
    subjects = (await hunt(api, { questions: 6, judge: { noAppeal: true } })).records.map(
      ({ facts }) => facts[0].subject,
    );
    const { id: huntId } = await hunt(api, { questions: 6 });
    await hunt(api, { questions: 6 });
    const other = await hunt(api, { questions: 6, target: "other" });
    async function queue(pageSize: number, start = undefined) {
      const listed = [];
      for (let pageToken: string | undefined; pageToken !== ""; ) {
        const page = await api.reviews.listQueue({ huntId, pageSize, pageToken, start });
        listed.push(...page.records.map(({ slot, disputedBy }) => `${slot}:${disputedBy}`));
        pageToken = page.nextPageToken;
      }
      return listed.join(" ");
    }
    for (const size of [1, 2, 3, 4, 50]) expect(await queue(size)).toBe("4:2 2:1 5:1 0:0 1:0 3:0");
    expect(await queue(2, { round: 0, slot: 5 })).toBe("5:1 0:0 1:0 3:0");
    expect((await all(api.trails.verifyTrail({ huntId }))).at(-1).damage).toBe("");
    await api.deletions.deleteHunt({ id: other.id });
    await expect.poll(() => queue(50), { timeout: 10_000 }).toBe("2:1 4:1 5:1 0:0 1:0 3:0");
  });
});

test("from round 1 on, a round's last questions go before the appeals that wait, unless there is a budget", async () => {
  const target = scripted();
  const { application } = target.definition;
  target.definition.application = (input) => sleep(20).then(() => application(input));
  await using({ target }, async (api) => {
    async function appealsBeforeLastQuestion(id, budget) {
      target.asked.length = 0;
      await api.hunts.startHunt({ id, settings: settingsOf({ rounds: 2, questions: 6 }), concurrency: 1, budget });
      expect(await settled(api, id)).toMatchObject({ state: HuntState.FINISHED, judged: 12 });
      const places = target.asked.flatMap(({ purpose }, i) => (purpose ? [] : i));
      return places[11] - places[6] - 5;
    }
    expect(await appealsBeforeLastQuestion("free", undefined)).toBe(0);
    expect(await appealsBeforeLastQuestion("bounded", { calls: 1000 })).toBeGreaterThan(0);
  });
});
