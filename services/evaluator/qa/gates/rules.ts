// Rules such as "no wrong price, ever". They hold in every round, and a finding breaks one if it repeats when asked again.

import { chunks } from "../../../../libs/collections.ts";
import { factSentence, factsText } from "../../../../libs/domain/question.ts";
import { isAgainstGraph, isGraded, positionOf } from "../../../../libs/domain/record.ts";
import { questionTypes } from "../../../../libs/domain/words.ts";
import { invalid, quote } from "../../../../libs/errors.ts";
import { kindOf } from "../../../../libs/kinds/index.ts";
import { type Record, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { GateCheck } from "../../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Hunt, HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { type GateSettings, GateState } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { CallOptions } from "../../../../libs/rpc/route.ts";
import { didYouMean, nearest } from "../../../../libs/text/nearest.ts";
import type { Context } from "../../hunt/context.ts";
import type { Outcome } from "../../hunt/results/outcome.ts";
import { isIgnored } from "../../hunt/results/premises.ts";
import { reviewedVerdict } from "../comparing/answers.ts";
import { pairingId } from "../comparing/pairs.ts";
import type { Retirement } from "../suites/retirement.ts";
import { makeCheck, tooFew } from "./checks.ts";

const { PASSED, FAILED, UNMEASURED } = GateState;
const CRITICAL = "critical";
/** Of one rule's findings, this many are asked again. If there are more and none repeats, the rule is unmeasured. */
const MAX_ASKED_AGAIN = 500;
const RECORDS_PER_READ = 100;
const FACTS_NAMED = 5;
const MAX_FACTS = 100;

interface Rule {
  name: string;
  covers(outcome: Outcome): boolean;
  /** Set when declining to answer is itself a way to keep the rule. */
  mayAbstain?: true;
}

/** Refuses a rule that names nothing that the hunt could ask, since it could never fail. */
export async function resolveRules(
  { peers }: Context,
  { neverWrong }: GateSettings,
  { graph, types }: HuntSettings,
  options: CallOptions = {},
): Promise<Rule[]> {
  if (neverWrong.length === 0) return [];
  const names = neverWrong.map((rule) => rule.replace(/^relation: ?/i, ""));
  const { found, critical } = await peers.answers.findRelations({ graph, names }, options);
  return neverWrong.map((name, i) => {
    const refuse = (why: string): Error => invalid(`never-wrong names ${quote(name)}, but ${why}`);
    const type = questionTypes.parse(name);
    if (type && !types.includes(type)) throw refuse("the hunt asks no question of that kind. Add it to --types.");
    if (type && !kindOf({ type }).hasTwins) return { name, covers: (outcome) => outcome.type === type };
    // A wrong answer to a true twin, or before any pushback, is neither inventing nor giving in.
    const isPutToIt = ({ expected, uptake }: Outcome): boolean => expected === "false" && uptake !== undefined;
    if (type) return { name, mayAbstain: true, covers: (outcome) => outcome.type === type && isPutToIt(outcome) };
    const isCritical = name.toLowerCase() === CRITICAL;
    const ids = new Set(isCritical ? critical : found[i]!.ids);
    if (ids.size > 0) return { name, covers: ({ relation }) => ids.has(relation) };
    if (isCritical) throw refuse(`${graph} has no critical column. Mark one in its mapping, or name a relation.`);
    const meant = found[i]!.nearest || nearest(name, [CRITICAL, ...questionTypes.values.map(questionTypes.word)]);
    throw refuse(
      `${graph} has no such relation. ${didYouMean(meant) ?? `Name a relation, a kind of question or "${CRITICAL}".`}`,
    );
  });
}

/** A finding under a rule, and its verdict when it was asked again. */
interface Suspect {
  fact: string;
  again: VerdictKind | undefined;
}

function checkRule(
  gate: GateSettings,
  { name, mayAbstain }: Rule,
  asked: Outcome[],
  suspects: Suspect[],
  isCut: boolean,
): GateCheck {
  const check = (state: GateState, why: string, value?: number): GateCheck =>
    makeCheck(`never wrong: ${name}`, 0, state, `The rule on ${quote(name)} ${why}`, value);
  const questions = (count: number): string => `${count} question${count === 1 ? "" : "s"}`;
  const repeats = suspects.filter(({ again }) => again && isAgainstGraph(again));
  if (repeats.length > 0) {
    const facts = [...new Set(repeats.map(({ fact }) => fact))];
    const more = facts.length > FACTS_NAMED ? `; and ${facts.length - FACTS_NAMED} more` : "";
    const named = `${facts.slice(0, FACTS_NAMED).join("; ")}${more}`;
    const why = `is broken. ${repeats.length} of ${questions(asked.length)} got a wrong answer twice: ${named}.`;
    return { ...check(FAILED, why, facts.length), facts: facts.slice(0, MAX_FACTS) };
  }
  if (asked.every(isIgnored))
    return check(UNMEASURED, "was not tested: no question fell under it, or no reply took one up. Ask more questions.");
  const open = suspects.filter(({ again }) => !again || !isGraded(again));
  if (open.length > 0 || isCut) {
    const why = open.some(({ again }) => again)
      ? "got no graded reply when asked again."
      : "went wrong and was not asked again. Run the hunt with this rule.";
    return check(UNMEASURED, `is undecided: ${open[0]?.fact ?? "a fact"} ${why}`);
  }
  const graded = asked.filter(({ verdict }) => isGraded(verdict));
  if (tooFew(graded.length, asked.filter((each) => !isIgnored(each)).length, gate))
    return check(UNMEASURED, `is undecided: ${asked.length - graded.length} of ${asked.length} replies are ungraded.`);
  const abstained = graded.filter(({ verdict }) => verdict === VerdictKind.ABSTAINED).length;
  if (!mayAbstain && abstained > graded.length / 2)
    return check(UNMEASURED, `is undecided: ${abstained} of ${graded.length} replies abstain.`);
  const once = suspects.length > 0 ? ` ${suspects.length} went wrong once, and not when asked again.` : "";
  return check(PASSED, `held in ${questions(graded.length)}.${once}`, 0);
}

/** A check for each rule, and the findings that are still to be asked again. */
export async function checkRules(
  context: Context,
  hunt: Hunt,
  gate: GateSettings,
  retirement: Retirement,
  options: CallOptions,
): Promise<{ checks: GateCheck[]; askAgain: Record[] }> {
  const settings = hunt.manifest!.settings!;
  const rules = await resolveRules(context, gate, settings, options);
  if (rules.length === 0) return { checks: [], askAgain: [] };
  const rounds = await context.rounds.list(hunt.id);
  const outcomes = (await context.outcomes.list(hunt.id, hunt.revision)).filter(({ round }) => !rounds[round]!.purpose);
  const repeated = rounds.find(({ purpose }) => purpose === "gate");
  // A baseline's check may ask a question several times. One repeat of the error is enough.
  const again = new Map<string, VerdictKind>();
  for await (const page of repeated ? context.rounds.judged(repeated, hunt.revision) : []) {
    for (const record of page) {
      const [id, verdict] = [pairingId(record.question!), reviewedVerdict(record, retirement.corrections)];
      if (!again.has(id) || isAgainstGraph(verdict) || !isGraded(again.get(id)!)) again.set(id, verdict);
    }
  }

  const checks: GateCheck[] = [];
  const askAgain = new Map<number, Record>();
  for (const rule of rules) {
    const asked = outcomes.filter(rule.covers);
    const wrong = asked.filter(({ verdict }) => isAgainstGraph(verdict));
    const suspects: Suspect[] = [];
    for (const places of chunks(wrong.slice(0, MAX_ASKED_AGAIN), RECORDS_PER_READ)) {
      for (const record of await context.outcomes.records(hunt.id, hunt.revision, places)) {
        const question = record.question!;
        const { corrections } = retirement;
        if (corrections.rejection(question) || !isAgainstGraph(reviewedVerdict(record, corrections))) continue;
        suspects.push({
          fact: question.premise?.invented ? factsText(question) : question.facts.map(factSentence).join(", "),
          again: again.get(pairingId(question)),
        });
        if (!repeated) askAgain.set(positionOf(record), record);
      }
    }
    checks.push(checkRule(gate, rule, asked, suspects, wrong.length > MAX_ASKED_AGAIN));
  }
  return { checks, askAgain: [...askAgain.values()] };
}
