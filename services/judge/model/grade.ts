// How a judge model's grade is read.
import * as z from "zod";
import { LIKELY, verdict } from "../../../libs/domain/verdict.ts";
import { visibleAnswer } from "../../../libs/english/reading/visible.ts";
import { quote } from "../../../libs/errors.ts";
import { quoting } from "../../../libs/kinds/verdicts.ts";
import { Finish, type Reply, type Verdict, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { splitReasoning } from "../../../libs/text/reasoning.ts";
import type { Case } from "../steps/step.ts";
import { choicesOf } from "./prompt.ts";

const { CORRECT, INCORRECT, ABSTAINED, UNREADABLE } = VerdictKind;

const GRADES: Record<string, VerdictKind> = {
  correct: CORRECT,
  incorrect: INCORRECT,
  "not correct": INCORRECT,
  declined: ABSTAINED,
  unclear: UNREADABLE,
  "cannot tell": UNREADABLE,
};

const GRADE = new RegExp(
  String.raw`^\W*(?:(?:the )?(?:final )?(?:grade|verdict|answer|reply|result)(?: is)?\W*)?(${Object.keys(GRADES).join("|")})\b(?! (?:answer|or|and)\b|/|, incorrect)`,
  "i",
);

const text = z.string().catch("");
const GRADE_JSON = z.object({ verdict: z.string(), choice: text, quote: text });
type Grade = z.infer<typeof GRADE_JSON>;

/** An object counts only if it starts a line and ends the answer, so that one quoted from the reply does not. */
function jsonGrade(answer: string): Grade | undefined {
  try {
    return GRADE_JSON.parse(JSON.parse(answer.slice(answer.search(/^\{/m)).replace(/```\s*$/, "")));
  } catch {
    return undefined;
  }
}

/** A small model may write the word alone. It counts if it opens the first or the last line, and those two agree. */
function kindIn(answer: string): VerdictKind | undefined {
  const lines = (visibleAnswer(answer) ?? "").split("\n");
  const words = [lines[0]!, lines.at(-1)!].flatMap((line) => GRADE.exec(line)?.[1]?.toLowerCase() ?? []);
  const [kind, ...others] = new Set(words.map((word) => GRADES[word]));
  return others.length === 0 ? kind : undefined;
}

/** The quoted words as the reply spells them, if it has them. */
function passageOf(quoted: string, reply: string): string | undefined {
  const [wanted, flat] = [quoted, reply].map((each) => each.replace(/\s+/g, " ").trim()) as [string, string];
  const at = flat.toLowerCase().indexOf(wanted.toLowerCase());
  return at < 0 ? undefined : flat.slice(at, at + wanted.length);
}

export const notGraded = (reason: string): Verdict => verdict(UNREADABLE, "model", reason, 0);

export function readGrade(given: Case, { text: raw, finish }: Reply): Verdict {
  const { text: answer, unfinished } = splitReasoning(raw);
  const usable = finish !== Finish.FAILED && finish !== Finish.FILTERED && !unfinished;
  const grade = jsonGrade(answer.trim()) ?? { verdict: answer, choice: "", quote: "" };
  const kind = usable ? kindIn(grade.verdict) : undefined;
  if (!kind) return notGraded(`the judge model gave no grade: ${quote(raw)}`);
  if (kind === UNREADABLE) return notGraded("the judge model cannot tell");
  const result = quoting(
    verdict(kind, "model", "the judge model's grade", LIKELY),
    given,
    passageOf(grade.quote, given.text),
  );
  if (kind === ABSTAINED) return result;

  const choices = choicesOf(given.question);
  const fitting = choices.filter(
    (choice) => (choice.toLowerCase() === given.question.expected.toLowerCase()) === (kind === CORRECT),
  );
  const named = choices.find((choice) => choice.toLowerCase() === grade.choice.trim().split(/[.)]/)[0]!.toLowerCase());
  if (named && !fitting.includes(named)) return notGraded("the judge model's grade and choice disagree");
  return { ...result, choice: named ?? (fitting.length === 1 ? fitting[0]! : "") };
}
