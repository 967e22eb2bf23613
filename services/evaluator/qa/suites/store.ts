import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { byCodeUnit, chunks } from "../../../../libs/collections.ts";
import { ROWS_PER_INSERT, type Tables } from "../../../../libs/db/database.ts";
import { notFound, quote } from "../../../../libs/errors.ts";
import { type Question, QuestionSchema } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Suite, SuiteSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/suite_pb.ts";
import { checkName } from "../../../../libs/rpc/validate.ts";
import { checkUndeleted, deletionsOf } from "../../hunt/store/pins.ts";
import type { Schema } from "../../hunt/store/schema.ts";

const PAGE = 500;

export class Suites {
  readonly #tables: Tables<Schema>;

  constructor(tables: Tables<Schema>) {
    this.#tables = tables;
  }

  /** Does nothing when the name is taken. `checkGraph` rejects if the graph is no longer stored. */
  async insert(suite: Suite, questions: Question[], checkGraph: () => Promise<unknown>): Promise<void> {
    const { name, version } = suite.label!;
    const { graph } = suite.settings!;
    const deletions = await deletionsOf(this.#tables, graph);
    await checkGraph();
    const rows = questions.map((each, slot) => ({ name, version, slot, question: toBinary(QuestionSchema, each) }));
    await this.#tables.transaction(async (db) => {
      await checkUndeleted(db, graph, deletions);
      const created = await db
        .insertInto("evaluator_suites")
        .values({ name, graph, suite: toBinary(SuiteSchema, suite) })
        .onConflict((conflict) => conflict.doNothing())
        .returning("name")
        .executeTakeFirst();
      if (!created) return;
      for (const chunk of chunks(rows, ROWS_PER_INSERT)) {
        await db.insertInto("evaluator_suite_questions").values(chunk).execute();
      }
    });
  }

  async find(name: string): Promise<Suite | undefined> {
    const row = await this.#tables.first((db) =>
      db.selectFrom("evaluator_suites").select("suite").where("name", "=", name),
    );
    return row && fromBinary(SuiteSchema, row.suite);
  }

  async get(name: string): Promise<Suite> {
    checkName("The suite's name", name);
    const suite = await this.find(name);
    if (suite) return suite;
    throw notFound(`There is no suite ${quote(name)}. Freeze one with "halluhunter suite create".`);
  }

  async list(): Promise<{ name: string; suite: Suite }[]> {
    const rows = await this.#tables.execute((db) => db.selectFrom("evaluator_suites").select(["name", "suite"]));
    return rows
      .map(({ name, suite }) => ({ name, suite: fromBinary(SuiteSchema, suite) }))
      .sort((a, b) => byCodeUnit(a.name, b.name));
  }

  /** In order, a page at a time. */
  async *questions(suite: Suite): AsyncGenerator<Question[]> {
    const { name, version } = suite.label!;
    for (let from = 0; from < suite.questions; from += PAGE) {
      const rows = await this.#tables.execute((db) =>
        db
          .selectFrom("evaluator_suite_questions")
          .select("question")
          .where((row) => row.and({ name, version }))
          .where((row) => row.between("slot", from, from + PAGE - 1))
          .orderBy("slot"),
      );
      if (rows.length === 0) throw notFound(`The suite ${quote(name)} has been deleted.`);
      yield rows.map(({ question }) => fromBinary(QuestionSchema, question));
    }
  }

  remove(name: string): Promise<void> {
    return this.#tables.transaction(async (db) => {
      await db.deleteFrom("evaluator_suites").where("name", "=", name).execute();
      await db.deleteFrom("evaluator_suite_questions").where("name", "=", name).execute();
    });
  }
}
