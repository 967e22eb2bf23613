import { sql } from "kysely";
import { execute, type Migration } from "../../../libs/db/database.ts";

export const rejudgingMigration: Migration = (db) =>
  execute(db, [
    sql`alter table evaluator_hunts add column revision integer not null default 0`,
    sql`alter table evaluator_hunts add column revision_judge text not null default ''`,
    sql`alter table evaluator_hunts add column rejudge_attempt text not null default ''`,
    sql`alter table evaluator_hunts add column rejudge_whole text not null default ''`,
  ]);
