// The audit service on either store, as two replicas.
import { sql } from "kysely";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Database, Tables } from "../../libs/db/database.ts";
import { QueueFilter } from "../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { Cause, QuestionType, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { takeVerdicts } from "../../services/audit/consumers.ts";
import { migrations } from "../../services/audit/store/schema.ts";
import { eventFor, openAudit, record, round } from "../audit/support.ts";

const { REAL_ERROR, WRONG_VERDICT, BAD_QUESTION, WRONG_FACT, WITHDRAWN } = ReviewMark;
const { CORRECT, INCORRECT, UNREADABLE } = VerdictKind;

const places = (records) => records.map(({ round, slot }) => `${round}/${slot}`);

export function auditContract(open): void {
  let databases: Database[];
  let audit: ReturnType<typeof openAudit>;
  let other: typeof audit;
  let hunts = 0;
  beforeAll(async () => {
    databases = [await open(), await open()];
    [audit, other] = databases.map(openAudit);
  });
  afterAll(() => Promise.all(databases.map((database) => database.close())));

  const run = async (statement) => (await sql.raw(statement).execute(databases[0].kysely)).rows;
  const mark = (huntId, slot, mark, rest = {}, via = audit) =>
    via.reviews.reviewRecord({ huntId, round: 0, slot, mark, ...rest }, { caller: "grace" });
  const log = async (huntId) =>
    (await audit.trails.listEntries({ huntId })).entries.map(({ entry }) =>
      `${entry.event.case} ${entry.caller}`.trim(),
    );

  function revise(huntId, records, revision, kind) {
    async function* pages() {
      yield { huntId, revision, judge: { method: "other" } };
      for (const { round, slot } of records) yield { verdicts: [{ round, slot, verdict: { kind } }] };
    }
    return audit.seals.appendRevision(pages(), { caller: "edsger" });
  }

  async function finished() {
    const id = `h${++hunts}`;
    const rounds = [round(id, 0, 7), round(id, 1, 7)];
    return { id, records: rounds.flat(), head: await audit.finish(id, rounds) };
  }

  test("records are searched by text and fields, as they arrive and are judged again, until they are deleted", async () => {
    const huntId = `h${++hunts}`;
    const rounds = [round(huntId, 0, 600), round(huntId, 1, 3)];
    rounds[0][501] = record(huntId, 0, 501, { text: "São Paulo, 100%\0", verdict: { cause: Cause.STALE } });
    const search = (request) => other.search.searchRecords({ huntId, ...request });
    const found = async (request) => places((await search(request)).records);
    await audit.seals.takeEvent({ event: eventFor(huntId, []) });
    await takeVerdicts(new Tables(databases[0], "audit", migrations), rounds[0].slice(0, 501));
    expect(await found({ text: "paulo" })).toEqual([]);

    await audit.finish(huntId, rounds);
    expect(await found({ text: "PAUL sao" })).toEqual(["0/501"]);
    expect(await found({ cause: Cause.STALE, relation: "born in" })).toEqual(["0/501"]);
    expect(await found({ round: 1, verdict: CORRECT })).toEqual(["1/1", "1/2"]);
    expect(await found({ round: 0, slot: 250 })).toEqual(["0/250"]);
    expect(await found({ text: "elsewhere", skip: 83, pageSize: 2 })).toEqual(["0/249", "0/252"]);
    for (const none of [{ text: "verdict" }, { relation: "born" }, { type: QuestionType.YES_NO }, { skip: 603 }]) {
      expect(await found(none)).toEqual([]);
    }
    expect(await search({})).toMatchObject({
      total: 603,
      rounds: [0, 1],
      types: [QuestionType.WH],
      relations: ["born in"],
    });
    await expect(search({ text: "%" })).rejects.toThrow("needs a letter or a digit");
    await expect(search({ text: "a".repeat(201) })).rejects.toThrow("200");

    await revise(huntId, rounds.flat(), 1, UNREADABLE);
    expect(await found({ text: "paulo", verdict: UNREADABLE })).toEqual(["0/501"]);
    await audit.seals.takeEvent({ event: eventFor(huntId, rounds, { state: HuntState.DELETED, sequence: 99 }) });
    expect(await run(`select start from audit_search where hunt_id = '${huntId}'`)).toEqual([]);
  });

  const one = "hunt_id = '$' and revision = 0 and position";
  test.each([
    [
      "a reply",
      [`update audit_records set record = (select event from audit_hunts where hunt_id = '$') where ${one} in (4, 5)`],
      "Record 0/4 was changed",
    ],
    ["the verdict column", [`update audit_records set verdict = 1 where ${one} = 1000003`], "Record 1/3 was changed"],
    ["the queue column", [`update audit_records set priority = 0 where ${one} = 3`], "Record 0/3 was changed"],
    ["a record's removal", [`delete from audit_records where ${one} in (2, 1000001)`], "Record 0/2 was removed"],
    ["the last record's removal", [`delete from audit_records where ${one} = 1000006`], "Record 1/6 was removed"],
    [
      "two records' order",
      [
        `update audit_records set position = -position where ${one} in (1, 2)`,
        `update audit_records set position = position + 3 where ${one} < 0`,
      ],
      "Record 0/1 was reordered: record 0/2 is in its place",
    ],
    [
      "a record between rounds",
      [`insert into audit_records select hunt_id, 7, 0, verdict, record, priority from audit_records where ${one} = 1`],
      "Record 0/7 was added",
    ],
    [
      "a record at the end",
      [
        `insert into audit_records select hunt_id, 2000000, 0, verdict, record, priority from audit_records where ${one} = 1`,
      ],
      "Record 2/0 was added",
    ],
    [
      "a revised verdict",
      ["update audit_records set verdict = 3 where hunt_id = '$' and revision = 1 and position = 5"],
      "Record 0/5 of revision 1 was changed",
    ],
    ["the revision shown", ["update audit_hunts set revision = 0 where hunt_id = '$'"], '"revision" is not what'],
    [
      "the stored manifest",
      ["update audit_hunts set event = (select event from audit_hunts where hunt_id = 'h1') where hunt_id = '$'"],
      "The manifest was changed",
    ],
    [
      "the manifest in the trail",
      [
        "update audit_entries set entry = (select entry from audit_entries where hunt_id = 'h1' and sequence = 0) where hunt_id = '$' and sequence = 0",
      ],
      "the manifest, was changed",
    ],
    [
      "an entry's removal",
      ["delete from audit_entries where hunt_id = '$' and sequence = 2"],
      "Entry 2 of the trail was removed",
    ],
    ["the tail", ["delete from audit_entries where hunt_id = '$' and kind = 'reviewed'"], "tail was removed"],
    [
      "a review's mark",
      ["update audit_reviews set mark = 1 where hunt_id = '$'"],
      "A review of record 0/3 was changed",
    ],
    ["a review's removal", ["delete from audit_reviews where hunt_id = '$'"], "A review of record 0/3 was removed"],
    [
      "a forged deletion",
      ["update audit_hunts set ended = 5 where hunt_id = '$'", "delete from audit_records where hunt_id = '$'"],
      '"ended" is not what',
    ],
  ])("verifying notices %s", async (_, statements, damage) => {
    const { id, head, records } = await finished();
    await revise(id, records, 1, INCORRECT);
    await mark(id, 3, WRONG_FACT);
    expect(await audit.verify(id, head)).toMatchObject({ damage: "", sealedRecords: 14, verdicts: { incorrect: 14 } });
    for (const statement of statements) await run(statement.replaceAll("$", id));
    expect((await audit.verify(id)).damage).toContain(damage);
  });

  test("a trail that was cut back neatly is sound by itself, and fails against a head noted before", async () => {
    const { id, head } = await finished();
    const later = (await mark(id, 0, REAL_ERROR)).head;
    await run(`delete from audit_entries where hunt_id = '${id}' and kind = 'reviewed'`);
    await run(`delete from audit_reviews where hunt_id = '${id}'`);
    await run(`update audit_hunts set entries = entries - 1, head = '${head}' where hunt_id = '${id}'`);
    expect((await audit.verify(id, head.slice(0, 12).toUpperCase())).damage).toBe("");
    expect((await audit.verify(id, later)).damage).toContain(`never had the head ${later}`);
    await expect(audit.verify(id, "")).rejects.toThrow("hexadecimal");
  });

  test("a round is sealed once, when it is whole and agrees with the evaluator, and then never changes", async () => {
    const records = round("sealing", 0, 1200);
    await audit.deliver([...records.slice(2), record("sealing", 0, 1, { text: "a duplicate's other reply" })]);
    await audit.seals.takeEvent({ event: eventFor("sealing", [records]) });
    expect(await audit.seals.sealHunt({ huntId: "sealing", rounds: 1 })).toMatchObject({
      sealedRounds: 0,
      lackingSlots: [0],
    });
    expect(await audit.verify("sealing")).toMatchObject({ damage: "", sealedRecords: 0, unsealedRecords: 1199 });
    await audit.deliver([records[0]]);
    expect((await audit.seals.sealHunt({ huntId: "sealing", rounds: 1 })).lackingSlots).toHaveLength(1200);

    await audit.seals.restoreRecords({ records: [records[1]] });
    const seals = await Promise.all(
      [audit, other, audit].map((each) => each.seals.sealHunt({ huntId: "sealing", rounds: 1 })),
    );
    await audit.seals.restoreRecords({ records: [record("sealing", 0, 1, { text: "too late" })] });
    await audit.deliver([record("sealing", 0, 2, { text: "too late" })]);
    expect(await log("sealing")).toEqual(["started ada", "round", "ended"]);
    expect(await audit.verify("sealing", ...seals.map(({ head }) => head))).toMatchObject({
      damage: "",
      sealedRecords: 1200,
    });
  });

  test("a cancelled hunt is sealed as far as it got", async () => {
    const [first, second] = [round("cut", 0, 3), round("cut", 1, 4)];
    await audit.deliver([...first, second[0], second[2]]);
    await audit.seals.takeEvent({ event: eventFor("cut", [first], { state: HuntState.CANCELLED }) });
    await audit.deliver([second[1]]);
    expect(await audit.verify("cut")).toMatchObject({ damage: "", sealedRecords: 5, unsealedRecords: 1 });
    await run("delete from audit_records where hunt_id = 'cut' and position = 1000002");
    expect((await audit.verify("cut")).damage).toBe("Record 1/2 was removed.");
  });

  test("a revision is whole, consecutive and safe to send again, and earlier ones stay readable", async () => {
    const { id, records } = await finished();
    await expect(revise(id, records.slice(1), 1, CORRECT)).rejects.toThrow("each of its 14 records");
    await expect(revise(id, records, 2, CORRECT)).rejects.toThrow("is 1, not 2");
    const { head } = await revise(id, records, 1, CORRECT);
    expect((await revise(id, records, 1, CORRECT)).head).toBe(head);
    await expect(revise(id, records, 1, INCORRECT)).rejects.toMatchObject({ code: "already_exists" });

    const list = async (request) => (await other.records.listRecords({ huntId: id, ...request })).records;
    expect((await list({}))[0]).toMatchObject({
      reply: records[0].reply,
      judge: { method: "other" },
      verdict: { kind: CORRECT, revision: 1 },
    });
    expect(await list({ verdict: INCORRECT })).toEqual([]);
    expect(await list({ revision: 0 })).toEqual(records);
    await expect(list({ revision: 2 })).rejects.toThrow("Its newest is 1");
    expect((await log(id)).at(-1)).toBe("revised edsger");
  });

  test("the queue has doubtful verdicts first, pages while it is worked, and leaves out what was asked again", async () => {
    const huntId = "queue";
    const first = round(huntId, 0, 10);
    first[4].verdict = { ...first[4].verdict, kind: UNREADABLE, doubtful: true };
    first[9].verdict.doubtful = true;
    const again = [record(huntId, 1, 0, { question: { repeat: true } })];
    await audit.finish(huntId, [first, again]);
    const seen = [];
    for (let pageToken = "", more = true; more; more = pageToken !== "") {
      const page = await audit.reviews.listQueue({ huntId, pageSize: 2, pageToken });
      seen.push(...places(page.records));
      await mark(huntId, page.records[0].slot, page.records[0].slot === 4 ? REAL_ERROR : BAD_QUESTION);
      pageToken = page.nextPageToken;
    }
    expect(seen).toEqual(["0/4", "0/9", "0/0", "0/3", "0/6"]);
    const listed = async (filter) => (await other.reviews.listQueue({ huntId, filter })).records;
    expect(places(await listed(QueueFilter.UNSPECIFIED))).toEqual(["0/9", "0/3"]);
    expect((await listed(QueueFilter.REVIEWED))[0].review).toMatchObject({ mark: REAL_ERROR, reviewer: "grace" });
    expect(await audit.reviews.countReviews({ huntId })).toMatchObject({
      queued: 5,
      unreviewed: 2,
      counts: [
        { round: 0, verdict: INCORRECT, mark: BAD_QUESTION, count: 2 },
        { round: 0, verdict: UNREADABLE, mark: REAL_ERROR, count: 1 },
      ],
    });
    await revise(huntId, [...first, ...again], 1, INCORRECT);
    expect(await listed(QueueFilter.ALL)).toHaveLength(10);
  });

  test.each([
    [{ mark: 0 }, "mark must be one of"],
    [{ slot: 7 }, "has no record 0/7"],
    [{ mark: WRONG_FACT, fact: 2 }, "fact must be from 1 to 1"],
    [{ fact: 1 }, "only with the mark wrong-fact"],
    [{ answer: "Rome" }, "only with the mark wrong-verdict"],
    [{ mark: WRONG_VERDICT, answer: "a\nb" }, "one line"],
    [{ note: "n".repeat(2001) }, "length of note"],
  ])("bad review %# is refused, and adds nothing", async (request, message) => {
    const { id, head } = await finished();
    await expect(mark(id, 0, REAL_ERROR, request)).rejects.toThrow(message);
    expect((await audit.reviews.countReviews({ huntId: id })).head).toBe(head);
  });

  test("a review that names the one it replaces is refused once that has changed", async () => {
    const { id } = await finished();
    const race = await Promise.allSettled([
      mark(id, 0, WRONG_FACT, { replaces: {}, note: "ours" }),
      mark(id, 0, WRONG_FACT, { replaces: {}, note: "theirs" }, other),
    ]);
    const won = race.find(({ status }) => status === "fulfilled").value;
    expect(race.find(({ status }) => status === "rejected").reason).toMatchObject({
      code: "failed_precondition",
      message: expect.stringContaining('now marked wrong-fact by "grace"'),
    });
    await expect(mark(id, 0, WITHDRAWN, { replaces: {} })).rejects.toThrow("has changed");
    expect((await audit.reviews.countReviews({ huntId: id })).head).toBe(won.head);

    const second = await mark(id, 0, REAL_ERROR, { replaces: won.review });
    await expect(mark(id, 0, BAD_QUESTION, { replaces: won.review })).rejects.toThrow("has changed");
    // Without `replaces` the later review wins, and the caller is told what it replaced.
    expect((await mark(id, 0, WITHDRAWN)).replaced).toEqual(second.review);
    await expect(mark(id, 0, BAD_QUESTION, { replaces: second.review })).rejects.toThrow("now has none");
  });

  test("the queue can be read from any of its records", async () => {
    const { id: huntId } = await finished();
    const { records } = await audit.reviews.listQueue({ huntId });
    const [, { round, slot }] = records;
    expect((await audit.reviews.listQueue({ huntId, start: { round, slot } })).records).toEqual(records.slice(1));
    expect((await audit.reviews.listQueue({ huntId, start: { round: 9 } })).records).toEqual([]);
  });

  test("a count of reviews pins a graph's corrections, whatever is reviewed or withdrawn later", async () => {
    for (const id of ["pin-a", "pin-b"]) await audit.finish(id, [round(id, 0, 30)], { graph: "pinned" });
    const corrections = async (reviews) =>
      (await audit.reviews.listCorrections({ graph: "pinned@2", reviews })).corrections.map(({ slot, review }) => [
        slot,
        review.mark,
      ]);
    const { head } = await mark("pin-a", 0, WRONG_VERDICT);
    expect(await mark("pin-a", 0, WRONG_VERDICT)).toMatchObject({ head, review: { answer: "Elsewhere 0" } });
    await mark("pin-b", 3, WRONG_FACT);
    await mark("pin-a", 0, BAD_QUESTION);
    await mark("pin-b", 3, WITHDRAWN);
    expect(await corrections(2)).toEqual([
      [0, WRONG_VERDICT],
      [3, WRONG_FACT],
    ]);
    expect(await corrections(undefined)).toEqual([[0, BAD_QUESTION]]);
    await expect(corrections(5)).rejects.toThrow("reviews must be from 0 to 4");

    const together = round("", 0, 20).map(({ slot }) =>
      mark(slot % 4 < 2 ? "pin-a" : "pin-b", slot + 5, WRONG_FACT, {}, slot % 2 ? audit : other),
    );
    await Promise.all(together);
    expect(await corrections(24)).toHaveLength(21);
    for (const id of ["pin-a", "pin-b"]) expect((await audit.verify(id)).damage).toBe("");
  });

  test("a deletion purges the records, stays in the trail, keeps corrections, and lets nothing back in", async () => {
    const { id, head, records } = await finished();
    await mark(id, 0, WRONG_FACT);
    const event = eventFor(id, [], { sequence: 9, state: HuntState.DELETED, deletedBy: "alan" });
    await Promise.all([audit.seals.takeEvent({ event }), other.deliver(records), other.seals.takeEvent({ event })]);
    await audit.deliver(records);
    await audit.seals.takeEvent({ event: eventFor(id, [records.slice(0, 7)], { sequence: 10 }) });
    await audit.seals.restoreRecords({ records: [record(id, 2, 0)] });

    expect(await run(`select position from audit_records where hunt_id = '${id}'`)).toEqual([]);
    expect((await log(id)).slice(-3)).toEqual(["ended", "reviewed grace", "deleted alan"]);
    await expect(audit.records.listRecords({ huntId: id })).rejects.toThrow("was deleted");
    await expect(revise(id, records, 1, CORRECT)).rejects.toThrow("was deleted");
    const corrections = async () => (await audit.reviews.listCorrections({ graph: id })).corrections;
    expect(await corrections()).toHaveLength(1);
    await mark(id, 0, WITHDRAWN);
    expect(await corrections()).toEqual([]);
    expect(await audit.verify(id, head)).toMatchObject({ damage: "", trail: { deleted: true } });
  });
}
