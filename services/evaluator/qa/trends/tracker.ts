// Follows problems through a target's runs. It does no I/O.
import { create } from "@bufbuild/protobuf";
import type { Timestamp } from "@bufbuild/protobuf/wkt";
import { groupBy } from "../../../../libs/collections.ts";
import { problemOfKind } from "../../../../libs/domain/causes.ts";
import { isOpenEnded, kindOf } from "../../../../libs/kinds/index.ts";
import { type QuestionType, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  ProblemState,
  type TrackedProblem,
  TrackedProblemSchema,
} from "../../../../libs/proto/halluhunter/evaluator/v1/trend_pb.ts";
import { isMiss, type Outcome } from "../../hunt/results/outcome.ts";
import { findProblems } from "../../hunt/results/problems.ts";

const { NEW, STILL_THERE, MENDED, BACK, UNVERIFIED } = ProblemState;
const ORDER = [BACK, NEW, STILL_THERE, UNVERIFIED, MENDED];

export interface Run {
  id: string;
  /** The graph's name. */
  graph: string;
  time: Timestamp | undefined;
  outcomes: Outcome[];
}

interface Followed {
  tracked: TrackedProblem;
  /** The facts that have had no right answer since, each with the kinds of question that it was wrong in. */
  open: Map<string, Set<QuestionType>>;
}

/** Knowing a fact says nothing of holding to it under pressure, so false premises and the like count apart. */
const factOf = ({ subject, relation, hops, type, expected }: Outcome): string =>
  [subject, relation, hops, expected === "true" ? undefined : problemOfKind(type)].join("\t");

/** A right choice may be a guess, so it answers only for its own kind. Naming the answer answers for all. */
const settles = ({ verdict, type }: Outcome, wrongIn: QuestionType): boolean =>
  verdict === VerdictKind.CORRECT && (type === wrongIn || (isOpenEnded({ type }) && !kindOf({ type }).hasTwins));

/** Closes the facts that this run got right every time. Returns whether it got any of them wrong. */
function checkAgain({ open }: Followed, asked: Map<string, Outcome[]>): boolean {
  let isWrong = false;
  for (const [fact, types] of open) {
    const answers = asked.get(fact) ?? [];
    isWrong ||= answers.some(({ verdict }) => verdict === VerdictKind.INCORRECT);
    if (answers.some(isMiss)) continue;
    for (const type of types) if (answers.some((answer) => settles(answer, type))) types.delete(type);
    if (types.size === 0) open.delete(fact);
  }
  return isWrong;
}

export class Tracker {
  readonly #followed = new Map<string, Followed>();

  /** Runs are added oldest first. */
  add({ id, graph, time, outcomes }: Run): void {
    const asked = groupBy(outcomes, factOf);
    const wereOpen = new Set<Followed>();
    for (const followed of this.#followed.values()) {
      const { tracked, open } = followed;
      tracked.changed = false;
      if (tracked.graph !== graph || tracked.state === MENDED) continue;
      wereOpen.add(followed);
      const isWrong = checkAgain(followed, asked);
      tracked.state = isWrong ? STILL_THERE : open.size > 0 ? UNVERIFIED : MENDED;
      tracked.changed = tracked.state === MENDED;
    }
    const findings = outcomes.filter(({ verdict, confirms }) => verdict === VerdictKind.INCORRECT && !confirms);
    for (const { members, ...problem } of findProblems(findings)) {
      const name = `${graph}\t${problem.key}`;
      const known = this.#followed.get(name);
      const state = !known ? NEW : wereOpen.has(known) ? STILL_THERE : BACK;
      const tracked = create(TrackedProblemSchema, {
        ...{ graph, problem, state, huntId: id, changed: state !== STILL_THERE },
        ...(time && { firstTime: known?.tracked.firstTime ?? time, lastTime: time }),
      });
      const open: Followed["open"] = known?.open ?? new Map();
      for (const member of members)
        open.set(factOf(member), (open.get(factOf(member)) ?? new Set<QuestionType>()).add(member.type));
      this.#followed.set(name, { tracked, open });
    }
  }

  get problems(): TrackedProblem[] {
    return [...this.#followed.values()]
      .map(({ tracked, open }) => ({ ...tracked, openFacts: open.size }))
      .sort(
        (a, b) =>
          ORDER.indexOf(a.state) - ORDER.indexOf(b.state) ||
          Number(b.changed) - Number(a.changed) ||
          b.openFacts - a.openFacts,
      );
  }
}
