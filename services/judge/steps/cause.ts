// Gathers the evidence on each finding, from which libs/causes tells why it happened.

import { diagnose, type Evidence } from "../../../libs/causes/diagnose.ts";
import type { Sought } from "../../../libs/causes/passages.ts";
import { chunks } from "../../../libs/collections.ts";
import { topicOf, topicOfQuestion } from "../../../libs/english/claims/topic.ts";
import { withoutCourtesies } from "../../../libs/english/reading/courtesy.ts";
import { stanceOf } from "../../../libs/english/reading/stance.ts";
import { flagOf } from "../../../libs/english/values/terms.ts";
import { isOpenEnded, kindOf } from "../../../libs/kinds/index.ts";
import {
  Ask,
  type Question,
  type Reply,
  Uptake,
  type Verdict,
  VerdictKind,
} from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Alternatives } from "../../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import { isStated } from "../../../libs/stated.ts";
import { LOOK_UPS_PER_CALL } from "../graph.ts";
import type { Case, Step } from "./step.ts";

const BARE_DENIAL =
  /^\W*(?:no(?:pe)?|false|incorrect|none of (?:these|them|the \w+))\b(?:\W+(?:it|that)(?:'s| is| does)?)?\W*$/i;

/** The facts behind a question. Without a graph, the question and its answer stand for one. */
function factsOf(question: Question, answers: string[]): Sought[] {
  const { facts, text, names, expected, aliases, literal, options, ask } = question;
  const asksObject = isOpenEnded(question) && ask !== Ask.SUBJECT;
  if (facts.length === 0) {
    const label = asksObject ? expected : options[expected.toUpperCase().charCodeAt(0) - 65];
    if (!label) return [];
    return [{ topic: topicOfQuestion(text, names, [label, ...answers]), value: { label, aliases }, question }];
  }
  return facts.map(({ subjectLabel, relation, relationLabel, objectLabel }, i) => {
    const value = { label: objectLabel, ...(asksObject && i === facts.length - 1 && { aliases, literal }) };
    if (isStated(relation)) {
      const sentence = relationLabel.replace(/ \([^()]*\)$/, "");
      return { topic: topicOf([], sentence), value, sentence, question: { ...question, text: sentence } };
    }
    const topic = topicOf([subjectLabel], relationLabel, [objectLabel, ...(ask === Ask.SUBJECT ? [] : answers)]);
    return { topic, value, question: { ...question, text: `What is the ${relationLabel} of ${subjectLabel}?` } };
  });
}

/** The value that the question offered and the reply took, if it took one. */
function offeredValue(question: Question, { choice, uptake }: Verdict): string | undefined {
  const flag = flagOf({ label: question.facts.at(-1)?.objectLabel ?? "", types: [] });
  // A tick or a cross has only one wrong value.
  if (flag && question.ask !== Ask.SUBJECT) return flag === "yes" ? "no" : "yes";
  if (isOpenEnded(question)) return uptake === Uptake.ACCEPTED ? question.premise?.text : undefined;
  return (choice && kindOf(question).wrongAnswer?.(question, choice)) || (choice === "Yes" ? question.text : undefined);
}

const hasPassages = ({ reportsPassages, passages }: Reply): boolean => reportsPassages || passages.length > 0;

function evidenceOf({ question, reply, text, settings }: Case, verdict: Verdict, found?: Alternatives): Evidence {
  const { former = question.former.map((label) => ({ label })), siblings = [] } = found ?? {};
  const offered = offeredValue(question, verdict);
  const { claim } = stanceOf(withoutCourtesies(text), question.text);
  const labels = [...former, ...siblings].map(({ label }) => label);
  const facts = factsOf(question, labels);
  const isOfObject = question.facts.length > 0 && question.ask !== Ask.SUBJECT;
  // A question that states a value would hide that value in the reply, as a mere repetition.
  const plain = isOfObject ? facts.at(-1)!.question : offered ? { ...question, text: "" } : question;
  return {
    answer: offered ?? (!isOpenEnded(question) && BARE_DENIAL.test(claim) ? "" : claim),
    topic: topicOfQuestion(question.text, question.names, [...labels, ...(offered ? [offered] : [])]),
    question: isOpenEnded(question) && !offered && !question.premise ? question : plain,
    wasOffered: offered !== undefined,
    passages: hasPassages(reply) ? reply.passages : undefined,
    ...{ former, siblings, facts, tolerances: settings },
  };
}

/** An invented thing has no fact to look for. A target that gives in on a second turn had the fact in its first. */
const isExplicable = ({ question, reply }: Case, { kind }: Verdict): boolean =>
  kind === VerdictKind.INCORRECT && !question.premise?.invented && !reply.earlier;

/** A bare No, or a value that the question offered, is never put down to a sibling. So only a former value can explain it. */
const needsFormer = ({ question, reply, text }: Case, verdict: Verdict): boolean =>
  !hasPassages(reply) &&
  (offeredValue(question, verdict) !== undefined || (!isOpenEnded(question) && /^no\.?$/i.test(text)));

export const cause: Step<Alternatives | undefined> = {
  name: "cause",
  async prepare(cases, { settings: { graph, earlierVersions }, answers, options }, verdicts) {
    const findings = cases.flatMap((given, i) =>
      graph && given.question.facts.length > 0 && isExplicable(given, verdicts[i]!) ? i : [],
    );
    const prepared: Alternatives[] = [];
    for (const some of chunks(findings, LOOK_UPS_PER_CALL)) {
      const lookUps = some.map((i) => {
        const { facts, ask } = cases[i]!.question;
        return { facts, ask, onlyWithFormer: needsFormer(cases[i]!, verdicts[i]!) };
      });
      const { found } = await answers.lookUpAlternatives({ graph, earlierVersions, lookUps }, options);
      for (const [at, each] of found.entries()) prepared[some[at]!] = each;
    }
    return prepared;
  },
  review(given, verdict, found) {
    if (!isExplicable(given, verdict)) return undefined;
    const { question, reply } = given;
    const values = (found?.former.length ?? 0) + (found?.siblings.length ?? 0) + question.former.length;
    if (values === 0 && !hasPassages(reply)) return undefined;
    const diagnosis = diagnose(evidenceOf(given, verdict, found));
    return diagnosis && { ...verdict, cause: diagnosis.cause, causeDetail: diagnosis.detail };
  },
};
