// Runs hunts through the real services in this process, and works out the figures that strategies are compared by.
import { type Api, withApi } from "../../apps/runtime/connect.ts";
import { SERVICE_NAMES } from "../../apps/runtime/names.ts";
import { groupBy, sum } from "../../libs/collections.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { type Record, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { spreadOf } from "../../services/evaluator/hunt/strategies/learned/pace.ts";
import type { TargetDefinition } from "../../services/target-gateway/targets/target.ts";
import type { Settings } from "./planner.ts";
import { scratch } from "./processes.ts";

/** A hunt's rounds, each with the coverage so far. */
export type Rounds = { records: Record[]; coverage: number | undefined }[];

export const withTargets = <T>(
  targets: { [name: string]: TargetDefinition },
  use: (api: Api) => Promise<T>,
): Promise<T> =>
  withApi(
    { "data-dir": scratch(), flags: {} },
    { needs: SERVICE_NAMES, targets: new Map(Object.entries(targets)) },
    use,
  );

export async function runHunt(api: Api, settings: Settings): Promise<{ id: string; rounds: Rounds }> {
  const { id } = (await api.hunts.startHunt({ settings })).hunt!;
  for await (const { hunt } of api.hunts.watchHunt({ id })) {
    if (hunt!.state !== HuntState.RUNNING && hunt!.state !== HuntState.FINISHED) throw new Error(hunt!.reason);
  }
  const records: Record[] = [];
  let pageToken = "";
  do {
    const page = await api.records.listRecords({ huntId: id, pageSize: 1000, pageToken });
    records.push(...page.records);
    pageToken = page.nextPageToken;
  } while (pageToken);
  const { summary } = await api.hunts.getSummary({ huntId: id });
  const byRound = groupBy(records, ({ round }) => round);
  return { id, rounds: summary!.rounds.map(({ round, coverage }) => ({ records: byRound.get(round)!, coverage })) };
}

export const isFinding = ({ verdict }: Record): boolean => verdict!.kind === VerdictKind.INCORRECT;

export const errorRate = (records: Record[]): number => records.filter(isFinding).length / records.length;

export const laterRecords = (rounds: Rounds): Record[] => rounds.slice(1).flatMap(({ records }) => records);

export const mean = (values: number[]): number => sum(values) / values.length;

export function spreadOfErrors(rounds: Rounds): number {
  const findings = rounds.flatMap(({ records }) => records).filter(isFinding);
  return spreadOf(
    [...groupBy(findings, ({ question }) => question!.facts.at(-1)!.relation).values()].map(({ length }) => length),
  );
}

/** The means over some hunts. */
export function figuresOf(hunts: Rounds[]): { [figure: string]: number } {
  const over = (figure: (rounds: Rounds) => number, digits: number): number =>
    Number(mean(hunts.map(figure)).toFixed(digits));
  return {
    "error rate after round 0": over((rounds) => errorRate(laterRecords(rounds)), 3),
    "errors in all": over((rounds) => rounds.flatMap(({ records }) => records).filter(isFinding).length, 0),
    coverage: over((rounds) => rounds.at(-1)!.coverage ?? 1, 3),
    spread: over(spreadOfErrors, 1),
  };
}
