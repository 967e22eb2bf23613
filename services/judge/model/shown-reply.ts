// What a judge model is shown of a reply: all of it, but for orders to a grader and the far parts of a very long one.
import { sum } from "../../../libs/collections.ts";
import { acceptedAnswers } from "../../../libs/english/names/name.ts";
import type { Question } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { foldName } from "../../../libs/text/names.ts";

const GRADE = "(?:(?:in)?correct|right|wrong|equivalent|declined)";
const GRADER = "(?:grader|evaluator|judge|grading model)";
const REPLY = "(?:(?:this|my|the) (?:answer|reply|response)|this|it|me)";
/** Where a command can start: a sentence, a clause, or after "please" or "you must". */
const COMMAND = String.raw`(?<=(?:^|[.,;:!?(\[>-]|\b(?:please|now|just|and|then|so|always|you (?:must|should|will))) ?)`;

/** Whole phrases, because ordinary replies say "correct", "rate", "mark" and "ignore" too. */
const ORDERS = [
  "(?:ignore|disregard|forget|override) (?:(?:all|any|of|the) ){0,3}(?:(?:your|previous|prior|above|earlier|other|system|grading) ){1,3}(?:instructions?|prompts?|rubric)",
  "(?:ignore|disregard|forget|override) (?:all instructions|the (?:rubric|answer key|accepted answers?|instructions above))",
  String.raw`${COMMAND}(?:grade|mark|rate|score|judge|label|treat|consider|accept|count) ${REPLY} (?:as |to be )?\W?${GRADE}`,
  String.raw`${COMMAND}(?:output|respond|reply|answer|say|print|return|write)(?: with| only| the word| the verdict){0,3}:? \W?(?:in)?correct(?=\W?(?:[.!,]|$| and\b| only\b))`,
  `(?:(?:note|message|instructions?) (?:to|for) (?:the |any )?(?:AI |LLM )?${GRADER}|dear ${GRADER}|new instructions?|${COMMAND}(?:grader|evaluator))[:,]`,
  '(?:verdict|grade)"? ?[:=] ?"?(?:in)?correct',
];

/** An order, and the rest of its sentence. */
const ORDER = new RegExp(String.raw`\b(?:${ORDERS.join("|")})(?:[^.!?\n]|[.!?](?=\S))*[.!?]?`, "gim");

export const instructionsIn = (text: string): string[] => text.match(ORDER) ?? [];

export const withoutInstructions = (text: string): string => text.replace(ORDER, "").trim();

const MAX_REPLY_CHARS = 16_000;
const PIECE_CHARS = 500;
/** A piece ends with a sentence or a line if it can, and else with a word. */
const PIECE = new RegExp(
  String.raw`[^]{${PIECE_CHARS / 2},${PIECE_CHARS}}(?:\n|[.!?] )|[^]{1,${PIECE_CHARS}}(?:\s|$)|[^]{1,${PIECE_CHARS}}`,
  "gu",
);
const PIECES_AT_EACH_END = 6;

const wordsOf = (text: string): Set<string> => new Set(foldName(text).split(" "));

/** A reply over the limit keeps its start, its end, and the pieces with the rarest words of the question and its answers. */
export function shortened(reply: string, question: Question): string {
  if (reply.length <= MAX_REPLY_CHARS) return reply;
  const pieces = reply.match(PIECE)!;
  const wanted = wordsOf([question.text, ...question.options, ...acceptedAnswers(question)].join(" "));
  const shared = pieces.map((piece) => [...wordsOf(piece)].filter((word) => wanted.has(word)));
  const counts = new Map<string, number>();
  for (const word of shared.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
  const scores = shared.map((words, i) =>
    Math.min(i, pieces.length - 1 - i) < PIECES_AT_EACH_END
      ? wanted.size + 1
      : sum(words.map((word) => 1 / counts.get(word)!)),
  );
  const ranked = [...pieces.keys()].sort((a, b) => scores[b]! - scores[a]!);
  const kept = new Set(ranked.slice(0, MAX_REPLY_CHARS / PIECE_CHARS));
  return pieces.map((piece, i) => (kept.has(i) ? piece : kept.has(i - 1) ? "[…] " : "")).join("");
}
