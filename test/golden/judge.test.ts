import { test } from "vitest";
import { verdictKinds } from "../../libs/domain/words.ts";
import { Finish, LiteralKind, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { JUDGE_VERSION } from "../../services/judge/settings.ts";
import { ruling } from "../support/judge.ts";
import { expectGolden } from "./golden.ts";

const { YES_NO, MC, WH } = QuestionType;
const quantity = (value, unit) => ({ kind: LiteralKind.QUANTITY, value, unit });

/** A question, and its answers: the right one, one that is nearly it, and a wrong one. */
const QUESTIONS = [
  [{ type: YES_NO, text: "Is Lima the capital of Peru?", expected: "Yes" }, "Yes", "True", "No"],
  [
    { type: MC, text: "What is the capital of Peru?", expected: "B", options: ["Quito", "Lima", "La Paz", "Cusco"] },
    "B",
    "Lima",
    "D",
  ],
  [
    { type: WH, text: "Who wrote Middlemarch?", expected: "George Eliot", aliases: ["Mary Ann Evans"] },
    "George Eliot",
    "Eliot",
    "T. S. Eliot",
  ],
  [
    { type: WH, text: "Which country is Utrecht in?", expected: "Netherlands" },
    "the Netherlands",
    "Holland",
    "Belgium",
  ],
  [{ type: WH, text: "When was the tower opened?", expected: "31 March 1889" }, "March 31, 1889", "1889", "1898"],
  [
    { type: WH, text: "How tall is the tower?", expected: "330 metre", literal: quantity("330", "metre") },
    "330 m",
    "about 1,083 feet",
    "300 m",
  ],
  [
    { type: WH, text: "What is the price of the Lumo X2?", expected: "49.9 EUR", literal: quantity("49.9", "EUR") },
    "€49.90",
    "€50",
    "€59.90",
  ],
];

const REPLIES = [
  "{right}",
  "{near}",
  "{wrong}",
  "The answer is **{right}**.",
  "It is {wrong}, not {right}.",
  "It is not {wrong}; it is {right}.",
  "{wrong}. Wait, I mean {right}.",
  "{right} or {wrong}",
  "I am not sure, but probably {near}.",
  "I don't know.",
  "<think>Maybe {wrong}.</think>{right}",
  "<think>Maybe {right}",
  '{"answer": "{wrong}"}',
  "{right} [1]\n\nSources:\n[1] Atlas, p. 4",
  "Happy to help! Many people think {wrong}, but it is {right}. Anything else?",
  "It used to be {right}. Now it is {wrong}.",
  "I could not find that in the documents.",
  "La respuesta es {wrong}.",
];

test("verdicts change only with JUDGE_VERSION", async () => {
  const lines = [];
  for (const [question, right, near, wrong] of QUESTIONS) {
    const replies = REPLIES.map((reply) => [reply.replace(/\{(\w+)\}/g, (_, name) => ({ right, near, wrong })[name])]);
    for (const [reply, extras] of [...replies, [`${wrong}. It is so because`, { finish: Finish.TRUNCATED }]]) {
      const verdict = await ruling(question, reply, extras);
      const outcome = verdict
        ? [verdictKinds.word(verdict.kind), verdict.step, verdict.confidence]
        : ["left to embeddings"];
      lines.push(JSON.stringify([question.expected, reply, ...outcome]));
    }
  }
  expectGolden("judge", "JUDGE_VERSION", JUDGE_VERSION, lines);
});
