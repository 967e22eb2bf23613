import { hash } from "node:crypto";
import { blankQuestion, chainKey } from "../domain/question.ts";
import type { Lexicon } from "../english/wording/lexicon.ts";
import type { WordingName } from "../english/wording/wording.ts";
import type { Skip } from "../fairness/facts.ts";
import { Ask, LiteralKind, type Question } from "../proto/halluhunter/common/v1/record_pb.ts";
import type { QuestionSettings } from "../proto/halluhunter/common/v1/settings_pb.ts";
import type { ChainTruth, Node } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import type { Kind, Make, Wanted } from "./kind.ts";

/** Names the wording and the prompts in a hunt's manifest. Raise it when either changes. */
export const TEMPLATES_VERSION = "rules-2";

export interface QuestionSpec extends Wanted {
  kind: Kind;
  make: Make;
  topicName: string;
  wording?: WordingName | undefined;
}

/** Questions with a premise may share their first prompt with each other, and with a WH question. */
export const questionId = ({ facts, prompt, premise, kind, secondTurn }: Question): string =>
  hash("sha256", [chainKey(facts), prompt, ...(premise ? [kind, secondTurn] : [])].join("\n")).slice(0, 16);

/** The user's own prompt for the kind, or else that of the paper's appendix H. A customer sends the question alone. */
export function promptOf(
  { kind, topicName }: QuestionSpec,
  { prompts, customerWords }: QuestionSettings,
  text: string,
  options: string[],
): string {
  const question = options.reduce((lines, option, i) => `${lines}\n${kind.choices[i]}. ${option}`, text);
  const own = prompts[kind.name]?.replace(/\{(topic|question)\}/g, (_, name) =>
    name === "topic" ? topicName : question,
  );
  if (own !== undefined) return own;
  return customerWords
    ? question
    : `The following question's topic is about ${topicName}. ${kind.instruction}\n${question}`;
}

/** The question for a chain, or why none would be fair. */
export function makeQuestion(
  order: QuestionSpec,
  truth: ChainTruth,
  settings: QuestionSettings,
  lexicon: Lexicon,
): Question | Skip {
  const { kind, ask, expected, topicName, refutable = false } = order;
  const { nodes, hops } = truth;
  if (truth.tangled) return "doubles back or branches too widely";
  const entries = hops.map((hop, i) => {
    const { literal } = nodes[i + 1]!;
    return lexicon.entryFor(hop, literal?.kind === LiteralKind.QUANTITY, literal?.unit);
  });
  const [given, answer] = (ask === Ask.SUBJECT ? [nodes.at(-1), nodes[0]] : [nodes[0], nodes.at(-1)]) as [Node, Node];
  const worded = order.make({
    truth,
    entries,
    ask,
    expected,
    topicName,
    refutable,
    wording: order.wording,
    given,
    answer,
    fairness: settings.fairness,
    wrongAnswers: kind.needs(order).wrongAnswers,
    promptFor: (text) => promptOf(order, settings, text, []),
  });
  if (typeof worded === "string") return worded;
  const question: Question = Object.assign(blankQuestion(), worded);
  question.type = kind.type;
  question.kind = kind.name;
  question.ask = ask;
  question.facts = hops.map((hop, i) => ({
    $typeName: "halluhunter.common.v1.Fact",
    subject: nodes[i]!.id,
    relation: hop.relation,
    object: nodes[i + 1]!.id,
    subjectLabel: nodes[i]!.label,
    relationLabel: hop.label,
    objectLabel: nodes[i + 1]!.label,
    // The row that an invented thing was modelled on is no evidence of it.
    evidence: worded.premise?.invented ? undefined : hop.evidence,
  }));
  question.subjectTypes = nodes[0]!.types;
  question.prompt = promptOf(order, settings, worded.text, worded.options);
  question.id = questionId(question);
  return question;
}
