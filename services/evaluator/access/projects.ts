// Shared graphs, and the log of changes.
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { sql } from "kysely";
import { type Database, execute, type Migration, Tables } from "../../../libs/db/database.ts";
import { DEFAULT_PROJECT, isProject, PROJECT_RULE, prefixOf, projectOf } from "../../../libs/domain/project.ts";
import { invalid, notFound, quote } from "../../../libs/errors.ts";
import {
  ChangeLogService,
  LoggedChangeSchema,
  ProjectService,
} from "../../../libs/proto/halluhunter/evaluator/v1/project_pb.ts";
import type { GraphService } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { type Client, implement, type Route } from "../../../libs/rpc/route.ts";
import { checkName, pageSize } from "../../../libs/rpc/validate.ts";

interface Schema {
  evaluator_shares: { owner: string; graph: string; with_project: string };
  /** An id begins with its time, so that ids sort in order. */
  evaluator_changes: { project: string; id: string; change: Uint8Array };
}

const migrations: Migration[] = [
  (db, { bytes }) =>
    execute(db, [
      sql`create table evaluator_shares (owner text not null, graph text not null, with_project text not null,
        primary key (with_project, owner, graph))`,
      sql`create table evaluator_changes (project text not null, id text not null, change ${bytes} not null,
        primary key (project, id))`,
    ]),
];

export const projectTables = (database: Database): Tables<Schema> =>
  new Tables<Schema>(database, "evaluator-projects", migrations);

export function projectRoutes(database: Database, graphs: Client<typeof GraphService>): Route[] {
  const tables = projectTables(database);

  const projects = implement(ProjectService, {
    async shareGraph({ graph, withProject, stop }) {
      const owner = projectOf(checkName("The graph's name", graph));
      if (!isProject(withProject)) throw invalid(`The project ${quote(withProject)} ${PROJECT_RULE}.`);
      if (withProject === owner) throw invalid(`The graph is ${owner}'s own. Name another project.`);
      const row = { owner, graph: graph.slice(prefixOf(owner).length), with_project: withProject };
      if (stop) {
        const gone = await tables.first((db) =>
          db
            .deleteFrom("evaluator_shares")
            .where((each) => each.and(row))
            .returning("graph"),
        );
        if (!gone) throw notFound(`The graph ${quote(graph)} is not shared with ${withProject}.`);
        return {};
      }
      await graphs.getGraph({ graph });
      await tables.execute((db) =>
        db
          .insertInto("evaluator_shares")
          .values(row)
          .onConflict((conflict) => conflict.doNothing()),
      );
      return {};
    },

    async listShares(_, { project = DEFAULT_PROJECT }) {
      const shares = await tables.execute((db) =>
        db
          .selectFrom("evaluator_shares")
          .select(["owner", "graph", "with_project as withProject"])
          .where((row) => row.or({ owner: project, with_project: project }))
          .orderBy("owner")
          .orderBy("graph")
          .orderBy("with_project"),
      );
      return { shares };
    },

    async listChanges(request, { project = DEFAULT_PROJECT }) {
      const size = pageSize(request.pageSize);
      const rows = await tables.execute((db) =>
        db
          .selectFrom("evaluator_changes")
          .select(["id", "change"])
          .where("project", "=", project)
          .$if(request.pageToken !== "", (query) => query.where("id", "<=", request.pageToken))
          .orderBy("id", "desc")
          .limit(size + 1),
      );
      const changes = rows.slice(0, size).map(({ change }) => fromBinary(LoggedChangeSchema, change));
      return { changes, nextPageToken: rows[size]?.id ?? "" };
    },
  });

  const log = implement(ChangeLogService, {
    async recordChange({ change }, { project = DEFAULT_PROJECT }) {
      const row = { project, id: change!.id, change: toBinary(LoggedChangeSchema, change!) };
      await tables.execute((db) =>
        db
          .insertInto("evaluator_changes")
          .values(row)
          .onConflict((conflict) => conflict.columns(["project", "id"]).doUpdateSet({ change: row.change })),
      );
      return {};
    },
  });
  return [projects, log];
}
