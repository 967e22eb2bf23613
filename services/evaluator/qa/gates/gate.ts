// A hunt's gate, from its start to its result.

import { create } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { addCount, chunks, groupBy } from "../../../../libs/collections.ts";
import { MAX_ROUNDS } from "../../../../libs/domain/record.ts";
import { failedPrecondition, invalid, quote } from "../../../../libs/errors.ts";
import { type Question, type Record, RecordSchema } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type GateResult, GateResultSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Hunt, Manifest } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Baseline, GateSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { CallOptions } from "../../../../libs/rpc/route.ts";
import { MAX_BATCH } from "../../../../libs/rpc/validate.ts";
import { judgeSettingsFor } from "../../hunt/appeal-settings.ts";
import type { Context } from "../../hunt/context.ts";
import { topicMinimums } from "../../hunt/gate-settings.ts";
import { isMiss } from "../../hunt/results/outcome.ts";
import { type HuntRow, huntMessage, manifestOf } from "../../hunt/store/hunts.ts";
import { type Run, readFirstRound, readRun, unasked } from "../comparing/answers.ts";
import { judgeCaveat } from "../comparing/caveats.ts";
import { pairingId } from "../comparing/pairs.ts";
import { Retirement } from "../suites/retirement.ts";
import { checkDrop } from "./baseline-check.ts";
import { checkLimits, stateOf } from "./checks.ts";
import { checkRules, resolveRules } from "./rules.ts";
import { getBaseline, storeResult } from "./store.ts";
import { readUnasked } from "./unasked.ts";

/** Room for a round of confirmations, and one that asks again. */
const MAX_GATED_ROUNDS = MAX_ROUNDS - 2;

/** Why two hunts will share no round 0, where their settings show it. */
function mismatch(ours: Manifest, theirs: Manifest): string | undefined {
  if (ours.suite && theirs.suite) {
    const { name, version } = theirs.suite;
    return ours.suite.version === version ? undefined : `it is a run of the suite ${name}, version ${version}`;
  }
  // A suite may be the very round 0 that the other hunt draws.
  const { seed } = theirs.settings!;
  return ours.settings!.seed === seed ? undefined : `its questions were drawn with seed ${seed}`;
}

/** Finds the baseline to pin. Rejects a gate that could never be measured, before anything is spent. */
export async function pinGate(context: Context, manifest: Manifest): Promise<Baseline | undefined> {
  const { tables, hunts } = context;
  const { gate, rounds } = manifest.settings!;
  if (!gate) return undefined;
  topicMinimums(gate, manifest);
  await resolveRules(context, gate, manifest.settings!);
  if ((gate.baseline || gate.neverWrong.length > 0) && rounds! > MAX_GATED_ROUNDS)
    throw invalid(`With a baseline or never-wrong, rounds must be at most ${MAX_GATED_ROUNDS}.`);
  if (!gate.baseline) return undefined;
  const baseline = await getBaseline(tables, gate.baseline);
  const why = mismatch(manifest, manifestOf(await hunts.get(baseline.huntId)));
  if (!why) return baseline;
  throw failedPrecondition(
    `The baseline ${quote(baseline.name)} asked other questions: ${why}. Ask the same, or approve another hunt.`,
  );
}

interface Evaluation {
  result: GateResult;
  run: Run;
  /** How often to ask each question of round 0 again, before the result can stand. */
  askAgain?: Map<string, number> | undefined;
  /** The findings, of any round, that a rule needs asked again. */
  suspects: Record[];
}

async function categoriesOf(
  { peers }: Context,
  { hunt, answers }: Run,
  options: CallOptions,
): Promise<Map<string, string[]>> {
  const { graph } = hunt.manifest!.settings!;
  const found = new Map<string, string[]>();
  for (const entities of chunks([...new Set([...answers.values()].map(({ subject }) => subject))], MAX_BATCH)) {
    const { categories } = await peers.changes.findCategories({ graph, entities }, options);
    for (const [i, { names }] of categories.entries()) found.set(entities[i]!, names);
  }
  return found;
}

function renewedIn({ answers }: Run): { relation: string; asked: number; missed: number }[] {
  const renewed = [...answers.values()].filter((answer) => answer.renewed && !answer.retired);
  return [...groupBy(renewed, ({ relation }) => relation)]
    .map(([relation, own]) => ({ relation, asked: own.length, missed: own.filter(isMiss).length }))
    .sort((a, b) => b.missed - a.missed);
}

/** Questions are retired by the hunt's own graph, and by every review so far. */
export async function evaluateGate(
  context: Context,
  hunt: Hunt,
  gate: GateSettings,
  baseline: Baseline | undefined,
  options: CallOptions,
): Promise<Evaluation> {
  const { graph, target } = hunt.manifest!.settings!;
  const retirement = await Retirement.load(context.peers, { graph }, options);
  const run = await readFirstRound(context, hunt, retirement);
  const retired = unasked(run);
  for (const answer of run.answers.values()) if (answer.retired) addCount(retired, answer.retired);
  const left = await readUnasked(context, run);
  const checks = checkLimits(gate, hunt.manifest!, run.answers, left);
  const { checks: rules, askAgain: suspects } = await checkRules(context, hunt, gate, retirement, options);
  checks.unshift(...rules);
  const result = create(GateResultSchema, {
    ...{ huntId: hunt.id, target, retired, baseline },
    renewed: renewedIn(run),
    decideTime: timestampNow(),
  });
  if (!baseline) return { run, suspects, result: { ...result, checks, state: stateOf(checks) } };

  const row = await context.hunts.find("id", baseline.huntId);
  const before = row && (await readFirstRound(context, huntMessage(row), retirement));
  const round = (await context.rounds.list(hunt.id)).find(({ purpose }) => purpose === "gate");
  const repeated = round && (await readRun(context, hunt, round, retirement));
  const { check, askAgain, ...found } = checkDrop(gate, {
    baseline: before?.answers,
    run: run.answers,
    repeated: repeated?.answers,
    unasked: left.total,
    categories: await categoriesOf(context, run, options),
  });
  const caveat = before && judgeCaveat(before, run);
  checks.push(caveat ? { ...check, message: `${check.message} ${caveat}` } : check);
  return { run, askAgain, suspects, result: { ...result, ...found, checks, state: stateOf(checks) } };
}

/**
 * The last step before a hunt is sealed. It stores the gate's result; or, to confirm a drop or a broken rule, it opens one more round,
 * which is asked, paid for and resumed like any other, and is then called again.
 */
export async function advanceGate(context: Context, row: HuntRow, round: number, signal: AbortSignal): Promise<void> {
  const { tables, rounds, owner } = context;
  const hunt = huntMessage(row);
  const { settings, baseline } = hunt.manifest!;
  const { result, run, askAgain, suspects } = await evaluateGate(context, hunt, settings!.gate!, baseline, { signal });
  if (!askAgain && suspects.length === 0) return storeResult(tables, owner, result);
  const judgeFor = judgeSettingsFor(settings!.judge);
  const questions: Question[] = [];
  for await (const page of askAgain ? rounds.judged(run.round) : []) {
    for (const { question } of page)
      questions.push(...Array<Question>(askAgain!.get(pairingId(question!)) ?? 0).fill(question!));
  }
  for (const { question } of suspects) if (!askAgain?.has(pairingId(question!))) questions.push(question!);
  const records = questions.map((question, slot) =>
    create(RecordSchema, {
      huntId: hunt.id,
      round,
      slot,
      question: { ...question, repeat: true },
      judge: judgeFor(question),
    }),
  );
  await rounds.open(hunt.id, owner, round, { questions: [], skipped: {}, usedUp: [] }, records);
}
