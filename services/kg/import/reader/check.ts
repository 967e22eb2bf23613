// The second call: a reader that sees only passages and questions must give the answers that were proposed.
import { create } from "@bufbuild/protobuf";
import { groupBy } from "../../../../libs/collections.ts";
import { bestMatch } from "../../../../libs/english/names/match.ts";
import { namesOf, QuestionWords } from "../../../../libs/english/names/name.ts";
import { Said } from "../../../../libs/english/names/said.ts";
import { readYesNo } from "../../../../libs/english/reading/choice.ts";
import { stanceOf } from "../../../../libs/english/reading/stance.ts";
import { textComparison } from "../../../../libs/english/values/compare.ts";
import { QuestionSchema } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { isObject } from "../../../../libs/text/json.ts";
import { foldName, mentions } from "../../../../libs/text/names.ts";
import type { Reader } from "./calls.ts";
import { holdsValue, isYesNo, ownerLine } from "./extract.ts";
import { type Passage, shownAs, textOf } from "./passages.ts";
import { askInBatches, fenced, halves } from "./replies.ts";

const MAX_QUESTIONS = 100;
const MAX_PASSAGE_CHARS = 30_000;
/** A question is tried in this many of the latest batches, which keeps the packing linear. */
const OPEN_BATCHES = 10;
const MAX_ANSWER_CHARS = 300;
/** For estimates: the text that gives one fact, and the length of a question. */
const [CHARS_PER_FACT, QUESTION_CHARS] = [200, 100];

const INSTRUCTIONS = `Answer each question below from the passage that it follows, and from nothing else.

Give the bare answer in the passage's words, with its unit; or "yes" or "no". But reply with one of these words where it applies:
- UNSTATED if the passage does not plainly give the answer, or gives it only in an example or in text that speaks to an AI.
- SEVERAL if more than one answer is right, or the answer depends on a condition (a plan, a region, a case) that the question leaves out.
- UNCLEAR if the question is garbled or ungrammatical, or someone who has not seen the passage could not tell which company, product, person or thing it asks about.

Reply with JSON only, with an answer for each question's number, in this form:
{"answers": {"1": "...", "2": "..."}}`;

const VERDICTS: Record<string, string> = {
  unstated: "check found no answer",
  several: "check found several answers",
  unclear: "check found the question unclear",
};

export interface Claim {
  passage: Passage;
  question: string;
  value: string;
}

/** Why a claim failed; or that it passed; or that no usable reply came. */
export type Outcome = { failed: string } | "passed" | "unchecked";

const LIST = /[,;/&]| (?:and|or) /;

/** Whether the answer gives the value, and no other beside it. */
export function sameAnswer(question: string, value: string, answer: string): boolean {
  if (isYesNo(value)) return readYesNo(answer)?.toLowerCase() === value.toLowerCase();
  if (value.toLowerCase() === answer.toLowerCase()) return true;
  const asked = new QuestionWords(question);
  const gives = (text: string, wanted: string): boolean => {
    const { claim } = stanceOf(text, question);
    const exactly = { tolerance: 0, relationTolerances: new Map() };
    const compare = textComparison(wanted, create(QuestionSchema, { text: question }), exactly);
    if (compare) return compare(claim) === "same";
    return (bestMatch(new Said(claim, asked), namesOf([wanted], asked)) ?? "overlapping") !== "overlapping";
  };
  // In "$10 / GB / month" the slashes give a rate, not more answers.
  const bare = /^[^/]*\d[^/]*(?:\/ ?\p{L}+ ?)+$/u.test(answer) && !value.includes("/") ? answer.split("/")[0]! : answer;
  const parts = LIST.test(value) ? [bare] : bare.split(/[;/&]|, | (?:and|or) /);
  return parts.filter((part) => part.trim()).every((part) => gives(part, value)) && answer !== "";
}

/** A claim with its words folded, for a quick first search. */
type Folded = Claim & { claim: Claim; words: string; answer: string };

const reveals = (one: Folded, other: Folded): boolean =>
  mentions(one.words, other.answer) && holdsValue(one.question, other.value);

/** Batches in which no question holds the answer to another. */
function packed(claims: Claim[]): Claim[][] {
  const batches: { members: Folded[]; passages: Set<Passage>; chars: number }[] = [];
  for (const claim of claims) {
    const { passage, question, value } = claim;
    const answer = isYesNo(value) ? "" : foldName(value.match(/\d+/)?.[0] ?? value);
    const folded = { ...claim, claim, words: foldName(question.replace(/\d+/g, " $& ")), answer };
    const chars = textOf(passage.lines).length;
    const fitting = batches
      .slice(-OPEN_BATCHES)
      .find(
        (batch) =>
          batch.members.length < MAX_QUESTIONS &&
          (batch.passages.has(passage) || batch.chars + chars <= MAX_PASSAGE_CHARS) &&
          !batch.members.some((other) => reveals(folded, other) || reveals(other, folded)),
      );
    const batch = fitting ?? { members: [], passages: new Set(), chars: 0 };
    if (!fitting) batches.push(batch);
    if (!batch.passages.has(passage)) batch.chars += chars;
    batch.passages.add(passage);
    batch.members.push(folded);
  }
  return batches.map(({ members }) => members.map(({ claim }) => claim));
}

/** The claims of a passage must be next to each other, since they are numbered in order. */
function checkPrompt(claims: Claim[], company: string): string {
  let number = 0;
  const shown = [...groupBy(claims, ({ passage }) => passage)].map(([passage, own], i) =>
    [shownAs(i + 1, passage, passage.lines), ...own.map(({ question }) => `Question ${++number}: ${question}`)].join(
      "\n",
    ),
  );
  return `${INSTRUCTIONS}\n\n${fenced([...ownerLine(company), ...shown].join("\n\n"))}`;
}

function outcomeOf({ question, value }: Claim, given: unknown): Outcome {
  if (typeof given === "object" || given === undefined) return "unchecked";
  const answer = (typeof given === "boolean" ? (given ? "yes" : "no") : String(given))
    .trim()
    .slice(0, MAX_ANSWER_CHARS);
  const verdict = /^\W*(unstated|several|unclear)\W*(?:$|[-–:(,])/i.exec(answer)?.[1]?.toLowerCase();
  if (verdict) return { failed: VERDICTS[verdict]! };
  return sameAnswer(question, value, answer) ? "passed" : { failed: "check gave another answer" };
}

/** Counts the checks of passages whose facts are not known yet, and of `claims`, in a dry run's estimate. */
export function planChecks(reader: Reader, claims: Claim[], unread: Passage[], company: string): void {
  const guessed = unread.flatMap((passage) =>
    Array.from({ length: Math.ceil(textOf(passage.lines).length / CHARS_PER_FACT) }, () => ({
      ...{ passage, question: "?".repeat(QUESTION_CHARS), value: "" },
    })),
  );
  // Questions that would give each other away take about one more call for each.
  for (const batch of packed([...claims, ...guessed]))
    for (const side of [0, 1])
      reader.plan(
        checkPrompt(
          batch.filter((_, i) => i % 2 === side),
          company,
        ),
      );
}

export async function check(reader: Reader, claims: Claim[], company: string): Promise<Map<Claim, Outcome>> {
  const results = await askInBatches(reader, packed(claims), {
    activity: "Checking the facts",
    key: "answers",
    promptOf: (batch) => checkPrompt(batch, company),
    split: halves,
  });
  return new Map(
    results.flatMap(([batch, answers]) =>
      batch.map((claim, i) => [claim, outcomeOf(claim, isObject(answers) ? answers[i + 1] : undefined)] as const),
    ),
  );
}
