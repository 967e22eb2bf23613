// Why a claim is wrong, from the former values and the siblings that give a hunt's findings their causes.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { lazy } from "../../../libs/async.ts";
import { type Finding, knownValue } from "../../../libs/check/knowledge.ts";
import { Cause, LiteralKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { ClaimSchema } from "../../../libs/proto/halluhunter/kg/v1/check_pb.ts";
import { type Alternative, datedValues, replacedValues, versionsToConsult } from "../answers/former.ts";
import { siblingValues } from "../answers/siblings.ts";
import type { Literal } from "../graph/content.ts";
import type { Graph } from "../graph/graph.ts";
import type { GraphCache } from "../graph-cache.ts";
import type { GraphEntry, GraphStore } from "../store/store.ts";

type Why = Pick<MessageInitShape<typeof ClaimSchema>, "cause" | "causeDetail">;

/** The graph's earlier versions are opened only when a claim is contradicted. */
export function causeFinder(
  graphs: GraphCache,
  store: GraphStore,
  entry: GraphEntry,
  graph: Graph,
): (claim: Finding) => Promise<Why> {
  const versions = lazy(() => versionsToConsult(store, entry));
  return async ({ fact, gives, mistakenFor }) => {
    const isGiven = ({ label, literal }: Alternative): boolean =>
      gives!(knownValue(label, literal && ({ ...literal, kind: LiteralKind[literal.kind!].toLowerCase() } as Literal)));
    const dated = datedValues(graph, fact!.id, false).find(isGiven);
    if (dated) return { cause: Cause.STALE, causeDetail: { former: dated.label, since: dated.since ?? "" } };
    for (const { version, replacedOn } of await versions()) {
      const former = replacedValues(await graphs.graph(`${entry.name}@${version}`), graph, fact!.id, false).find(
        isGiven,
      );
      if (former) return { cause: Cause.STALE, causeDetail: { former: former.label, since: replacedOn, version } };
    }
    const sibling = mistakenFor
      ? {
          sibling:
            graph.node(graph.content.subjects[mistakenFor.id]!).label +
            (mistakenFor.attribute === fact!.attribute ? "" : `, ${mistakenFor.attribute.label}`),
          label: mistakenFor.value.label,
        }
      : siblingValues(graph, fact!.id, false).find(isGiven);
    return sibling
      ? { cause: Cause.MIXED_UP, causeDetail: { sibling: sibling.sibling ?? "", siblingValue: sibling.label } }
      : {};
  };
}
