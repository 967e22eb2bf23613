import { invalid } from "../errors.ts";
import { type Question, QuestionType } from "../proto/halluhunter/common/v1/record_pb.ts";
import { invented } from "./invented/kind.ts";
import type { Kind } from "./kind.ts";
import { mc } from "./mc/kind.ts";
import { premise } from "./premise/kind.ts";
import { pushback } from "./pushback/kind.ts";
import { wh } from "./wh/kind.ts";
import { yesNo } from "./yes-no/kind.ts";

// biome-ignore format: one line for each kind
const REGISTERED = [
  yesNo,
  mc,
  wh,
  invented,
  premise,
  pushback,
] as const;

/** Every kind of question, in the order that reports show them. */
export const KINDS: readonly Kind[] = REGISTERED;
export type KindName = (typeof REGISTERED)[number]["name"];

export const DEFAULT_TYPES: QuestionType[] = KINDS.filter(({ isDefault }) => isDefault).map(({ type }) => type);

const BY_TYPE = new Map(KINDS.map((kind) => [kind.type, kind]));

export const findKind = (type: QuestionType): Kind | undefined => BY_TYPE.get(type);

/** A question that a caller sent with no type is a WH question. */
export function kindOf({ type }: { type: QuestionType }): Kind {
  const kind = findKind(type || QuestionType.WH);
  if (!kind) throw invalid(`There is no question type ${type}. Use ${KINDS.map(({ name }) => name).join(", ")}.`);
  return kind;
}

/** Whether the target answers in its own words, so that `expected` is the answer's label and not a choice. */
export const isOpenEnded = (question: { type: QuestionType }): boolean => kindOf(question).choices.length === 0;

/** Whether review can add a reply to the accepted answers. A reply to a premise takes a stand, and is no name. */
export const takesOtherAnswers = (question: Question): boolean => isOpenEnded(question) && !kindOf(question).hasTwins;

/** What a round can ask to be `expected`. An open-ended question leaves it to the chain, unless its kind has twins. */
export function expectedChoices(type: QuestionType): readonly string[] {
  const { choices, hasTwins } = kindOf({ type });
  return hasTwins ? ["false", "true"] : choices.length > 0 ? choices : [""];
}

/** Which of its kind's `expectedChoices` a question was made for. */
export const expectedChoiceOf = (question: Question): string =>
  question.premise ? String(question.premise.holds) : isOpenEnded(question) ? "" : question.expected;

/** A thing that does not exist has no recorded answer that an appeal could doubt. */
export const isAppealable = (question: Question): boolean =>
  Boolean(kindOf(question).appeal) && !question.premise?.invented;
