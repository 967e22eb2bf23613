import { join } from "node:path";
import { describe } from "vitest";
import { openSqlite } from "../../libs/db/sqlite.ts";
import { auditContract } from "../contracts/audit.ts";
import { scratch } from "../support/processes.ts";

const file = join(scratch(), "halluhunter.db");

describe("audit on SQLite", () => auditContract(() => openSqlite(file)));
