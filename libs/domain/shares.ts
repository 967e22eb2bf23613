import { notFound, quote } from "../errors.ts";
import type { ProjectService } from "../proto/halluhunter/evaluator/v1/project_pb.ts";
import type { Client } from "../rpc/route.ts";
import { prefixOf, projectOf, storedGraph } from "./project.ts";

/** Refuses a reference such as "sales:support/catalogue@1f2e" unless support shares that graph with sales. */
export async function checkShared(projects: Client<typeof ProjectService>, reference: string): Promise<void> {
  if (storedGraph(reference) === reference) return;
  const [name, project] = [reference.split("@")[0]!, projectOf(reference)];
  const { shares } = await projects.listShares({}, { project });
  if (shares.some(({ owner, graph, withProject }) => `${prefixOf(withProject)}${owner}/${graph}` === name)) return;
  throw notFound(
    `No graph ${quote(name)} is shared with this project. Ask its owner to run "halluhunter graph share".`,
  );
}
