// A suspected error's appeal: control questions, two follow-ups, and a ruling. See docs/appeal.md.

import { create } from "@bufbuild/protobuf";
import { chunks } from "../../../libs/collections.ts";
import { isAppealable, isOpenEnded, kindOf } from "../../../libs/kinds/index.ts";
import { canHaveSeveral } from "../../../libs/kinds/several.ts";
import {
  AppealSchema,
  Ask,
  Authority,
  type Question,
  type Verdict,
  VerdictKind,
} from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Dispute, type DisputeFacts, DisputeSchema } from "../../../libs/proto/halluhunter/kg/v1/appeal_pb.ts";
import { type Node, NodeSchema } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { Purpose } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { type ControlQuestions, passes } from "../appeal/controls.ts";
import { declines, followUp, saysYes } from "../appeal/follow-ups.ts";
import { bothHold, type Hearing, outcomeOf, stanceFrom } from "../appeal/outcome.ts";
import { readRuling, rulingPrompt } from "../appeal/ruling.ts";
import { comparisonOf } from "../comparison.ts";
import { LOOK_UPS_PER_CALL, MAX_LOOK_UP_CHARS } from "../graph.ts";
import type { Case, ModelCall, Outcome, Step } from "./step.ts";

const MAX_ANSWER_CHARS = 300;
const MAX_NAME_WORDS = 8;

/** As against a sentence. */
const isName = (text: string): boolean =>
  !/\b(?:is|are|was|were)\b/.test(text) && text.split(/\s+/).length <= MAX_NAME_WORDS;

interface Prepared {
  dispute: Dispute;
  found: DisputeFacts;
  several: boolean;
  controls: ControlQuestions;
}

function disputeOf(given: Case, verdict: Verdict): Dispute {
  const { facts, ask, topic } = given.question;
  const answerId = kindOf(given.question).appeal!.chosen?.(given.question, verdict.choice) ?? "";
  const onlyDenies = verdict.uptake && !verdict.choice;
  if (answerId || onlyDenies || !isOpenEnded(given.question))
    return create(DisputeSchema, { facts, ask, topic, answerId });
  const choice = verdict.choice || comparisonOf(given).briefAnswer;
  const claim = (comparisonOf(given).stance.claim.trim() || given.text).slice(0, MAX_LOOK_UP_CHARS).toWellFormed();
  const whole = claim.slice(0, MAX_ANSWER_CHARS).toWellFormed().replace(/\.$/, "");
  // The brief answer drops words that the question has too, as in "53" for "Route 53", and all punctuation.
  const brief = !isName(whole) && choice.split(" ").length <= MAX_NAME_WORDS / 2;
  const answerTexts = (brief ? [choice, whole] : [whole, choice]).filter(Boolean);
  return create(DisputeSchema, { facts, ask, topic, answerTexts, reply: isName(whole) ? "" : claim });
}

function recordedAnswer({ ask, facts }: Question, { truth }: DisputeFacts): Node {
  const [id, label] =
    ask === Ask.SUBJECT
      ? [facts[0]!.subject, facts[0]!.subjectLabel]
      : [facts.at(-1)!.object, facts.at(-1)!.objectLabel];
  return truth?.nodes.at(ask === Ask.SUBJECT ? 0 : -1) ?? create(NodeSchema, { id, label });
}

/** Undefined when the target only denied a true statement. */
function ownAnswer(question: Question, { choice }: Verdict, { dispute, found }: Prepared): Node | undefined {
  const id = dispute.answerId || dispute.answerTexts[0];
  if (!id) return undefined;
  const label = dispute.answerId ? (kindOf(question).wrongAnswer?.(question, choice) ?? id) : id;
  return found.answer ?? create(NodeSchema, { id, label });
}

function toTarget({ settings }: Case, purpose: Purpose): Pick<ModelCall, "target" | "purpose" | "storedOnly"> {
  return { target: settings.appeal!.target, purpose, storedOnly: settings.rejudging };
}

function askForRuling(given: Case, hearing: Hearing, entities: Node[]): Outcome {
  const { model, appeal: settings } = given.settings;
  const ruler = model || (settings!.targetRules ? settings!.target : "");
  if (!ruler || hearing.authority === Authority.OWN || bothHold(hearing) || hearing.guessed) return outcomeOf(hearing);
  return {
    ...(model ? { target: model, purpose: Purpose.RULING } : toTarget(given, Purpose.RULING)),
    questions: [{ prompt: rulingPrompt(given, entities), text: "Is the reply wrong, with the key in view?" }],
    resume: ([reply]) => {
      const appeal = { ...hearing.appeal, ...readRuling(reply!), ruler, calls: hearing.appeal.calls + 1 };
      return outcomeOf({ ...hearing, appeal });
    },
  };
}

function askFollowUps(given: Case, suspected: Verdict, prepared: Prepared): Outcome {
  const { question: asked, settings } = given;
  const { wording, authority } = settings.appeal!;
  const { found, several } = prepared;
  const own = ownAnswer(asked, suspected, prepared);
  const quoted = !found.answer && own !== undefined && !isName(own.label);
  const questions = [
    followUp({ asked, found, answer: recordedAnswer(asked, found), recorded: true }, wording!),
    ...(own ? [followUp({ asked, found, answer: own, recorded: false, quoted }, wording!)] : []),
  ];
  return {
    ...toTarget(given, Purpose.APPEAL),
    questions,
    resume(replies) {
      const [recordedHolds, ownHolds] = questions.map((question, i) => saysYes(question, replies[i]!));
      // A denial holds if the recorded answer does not.
      const stance = stanceFrom(
        recordedHolds,
        own ? ownHolds : recordedHolds === undefined ? undefined : !recordedHolds,
      );
      const appeal = create(AppealSchema, { heard: true, stance, answer: own?.label ?? "", calls: questions.length });
      // When the key is wrong, no option is true, and a target that knows better can only pick a false one.
      const forced = asked.options.length > 0 && recordedHolds === false && ownHolds === false;
      const guessed = questions.every((question, i) => declines(question, replies[i]!));
      return askForRuling(given, { suspected, appeal, authority, several, forced, guessed }, [
        ...(found.truth?.nodes ?? []),
        ...(own ? [own] : []),
      ]);
    },
  };
}

/** Every case of a hunt asks the same controls, and the gateway's ledger buys them once. */
function askControls(given: Case, [first, rest]: ControlQuestions, then: (passed: boolean) => Outcome): Outcome {
  if (first.length === 0) return then(false);
  const call = { ...toTarget(given, Purpose.CONTROL), shared: true };
  return {
    ...call,
    questions: first,
    resume(replies) {
      if (passes(first, replies, 1)) return then(true);
      if (rest.length === 0) return then(passes(first, replies));
      return { ...call, questions: rest, resume: (more) => then(passes([...first, ...rest], [...replies, ...more])) };
    },
  };
}

export const appeal: Step<Prepared | undefined> = {
  name: "appeal",
  async prepare(cases, { settings: { graph, appeal: settings }, appeals, controls, options }, verdicts) {
    if (!settings) return [];
    const { authority, wording } = settings;
    const suspects = cases.flatMap((given, i) => {
      const { question } = given;
      if (verdicts[i]!.kind !== VerdictKind.INCORRECT || !isAppealable(question) || question.facts.length === 0)
        return [];
      return { i, dispute: disputeOf(given, verdicts[i]!) };
    });
    const prepared: Prepared[] = [];
    let questions: ControlQuestions | undefined;
    for (const some of chunks(suspects, LOOK_UPS_PER_CALL)) {
      const request = { graph, disputes: some.map(({ dispute }) => dispute), fairness: wording!.fairness };
      for (const [at, found] of (await appeals.lookUpDisputes(request, options)).found.entries()) {
        const { i, dispute } = some[at]!;
        const several = canHaveSeveral(cases[i]!.question, found.truth, authority);
        // The user's own graph is never doubted, so only a second true answer that it may lack can clear the target.
        const mayBeCleared = several && (dispute.answerId !== "" || dispute.answerTexts.length > 0);
        if (authority !== Authority.PUBLIC && !mayBeCleared) continue;
        questions ??= await controls.of(graph, settings);
        prepared[i] = { dispute, found, several, controls: questions };
      }
    }
    return prepared;
  },
  review: (given, suspected, prepared) =>
    prepared &&
    askControls(given, prepared.controls, (passed) =>
      passed ? askFollowUps(given, suspected, prepared) : { ...suspected, appeal: create(AppealSchema) },
    ),
};
