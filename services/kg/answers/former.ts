// The values that a fact had before: in dated rows, in a source's periods, and in earlier versions of the graph.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { byCodeUnit, takeUpTo } from "../../../libs/collections.ts";
import { dayAfter, dayAt } from "../../../libs/days.ts";
import type { EarlierVersion } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { AlternativeSchema } from "../../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import { Time } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { timeOf } from "../chains/time.ts";
import type { Graph } from "../graph/graph.ts";
import { factMessage, literalMessage } from "../graph/messages.ts";
import type { GraphEntry, GraphStore } from "../store/store.ts";

export type Alternative = MessageInitShape<typeof AlternativeSchema> & { label: string };

export const MAX_FORMER = 100;
export const MAX_EARLIER_VERSIONS = 10;
/** Each version is loaded whole. The latest is consulted whatever its size. */
const MAX_EARLIER_FACTS = 2_000_000;
const MAX_ALIASES = 20;

export function alternativeOf(graph: Graph, node: number): Alternative {
  const { label, aliases, literal } = graph.node(node);
  return { label, aliases: aliases.slice(0, MAX_ALIASES), literal: literal && literalMessage(literal) };
}

/** The facts that share this one's relation and its stated end. */
function rivalsIn(graph: Graph, end: number, relation: number, backwards: boolean): number[] {
  return [...(backwards ? graph.factsTo(end, relation) : graph.factsFrom(end, relation)).subarray(0, 10 * MAX_FORMER)];
}

/** What the graph's own dates show. `backwards` says that the fact's subject was asked for. The latest comes first. */
export function datedValues(graph: Graph, fact: number, backwards: boolean): Alternative[] {
  const { subjects, predicates, objects } = graph.content;
  const [stated, asked] = backwards ? [objects, subjects] : [subjects, objects];
  const rows = backwards ? [] : graph.formerValues(subjects[fact]!, predicates[fact]!);
  const { time, year } = timeOf(graph.qualifiersOf(fact));
  // A question on a dated fact names its year, and a value is former only if it had ended by then.
  const isOver = (end: string): boolean =>
    end !== "" && (time !== Time.DATED || (!end.includes("/") && Number.parseInt(end, 10) < year));
  const ended = rivalsIn(graph, stated[fact]!, predicates[fact]!, backwards).flatMap((other) => {
    const { periods } = graph.qualifiersOf(other);
    const over = periods.filter(({ end, time }) => isOver(end || time));
    const holds = periods.some(
      (period) => !over.includes(period) && !(Number.parseInt(period.start, 10) > year && year),
    );
    if (other === fact || over.length === 0 || holds) return [];
    const [end = ""] = over
      .flatMap((period) => /^\d{4}[-\d]*$/.exec(period.end) ?? [])
      .sort((a, b) => byCodeUnit(b, a));
    return { ...alternativeOf(graph, asked[other]!), since: end };
  });
  return [
    ...rows.map(({ object, until }) => ({ ...alternativeOf(graph, object), since: dayAfter(until) })),
    ...ended,
  ].sort((a, b) => byCodeUnit(b.since, a.since));
}

/** The values that `then` has in the fact's place, and `now` has not. */
export function replacedValues(then: Graph, now: Graph, fact: number, backwards: boolean): Alternative[] {
  const { subjects, predicates, objects, relations } = now.content;
  const { id, literal } = now.node((backwards ? objects : subjects)[fact]!);
  const [end, relation] = [then.findNode(id, literal?.kind), then.findRelation(relations[predicates[fact]!]!.id)];
  if (end === undefined || relation === undefined) return [];
  return rivalsIn(then, end, relation, backwards)
    .filter((other) => now.findFact(factMessage(then, other)) === undefined)
    .map((other) => alternativeOf(then, (backwards ? then.content.subjects : then.content.objects)[other]!));
}

/** Of a graph's versions, those that came before `pinned`. If it is the newest, all did, even after a rollback. */
export function earlierVersions(
  all: GraphEntry[],
  pinned: GraphEntry,
  isNewest: boolean,
): Omit<EarlierVersion, "$typeName">[] {
  const earlier = all
    .filter(({ version, importedAt }) => version !== pinned.version && (isNewest || importedAt < pinned.importedAt))
    .sort((a, b) => b.importedAt - a.importedAt || byCodeUnit(a.version, b.version))
    .slice(0, MAX_EARLIER_VERSIONS);
  return takeUpTo(earlier, MAX_EARLIER_FACTS, ({ facts }) => facts).map(({ version, importedAt }, i) => {
    const next = Math.min(
      ...[pinned, earlier[i - 1] ?? pinned].map((each) => each.importedAt).filter((at) => at > importedAt),
    );
    return { version, replacedOn: Number.isFinite(next) ? dayAt(next) : "" };
  });
}

export async function versionsToConsult(
  store: GraphStore,
  pinned: GraphEntry,
): Promise<Omit<EarlierVersion, "$typeName">[]> {
  const [all, newest] = await Promise.all([store.versions(pinned.name), store.find(pinned.name)]);
  return earlierVersions(all, pinned, newest?.version === pinned.version);
}
