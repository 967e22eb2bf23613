import { appeal } from "./appeal.ts";
import { briefAnswer } from "./brief-answer.ts";
import { cause } from "./cause.ts";
import { confidence } from "./confidence.ts";
import { cutOff } from "./cut-off.ts";
import { declined } from "./declined.ts";
import { finish } from "./finish.ts";
import { judgeModel } from "./judge-model.ts";
import { kindReader } from "./kind-reader.ts";
import { noAnswer } from "./no-answer.ts";
import { otherLanguage } from "./other-language.ts";
import { paperMethods } from "./paper-methods.ts";
import { passage } from "./passage.ts";
import { rightAnswer } from "./right-answer.ts";
import { secondTurn } from "./second-turn.ts";
import { similarity } from "./similarity.ts";
import { span } from "./span.ts";
import type { Step } from "./step.ts";
import { unreadableIsWrong } from "./unreadable-is-wrong.ts";
import { wrongAnswer } from "./wrong-answer.ts";

/** The judge, in order. The first step to give a verdict settles the case; only a reviewing step can then change it. */
export const STEPS: Step[] = [
  finish, // The call failed, was filtered, or stopped while reasoning.
  kindReader, // The question's kind reads the reply. This settles Yes/No and multiple choice.
  paperMethods, // With a --judge other than cascade: one comparison of the whole reply.
  rightAnswer, // It gives the answer: by value, by name, or as another true one in the graph.
  otherLanguage, // It is not in English.
  declined, // It declines, or denies the answer.
  cutOff, // It ran out of tokens before a clear answer.
  wrongAnswer, // It gives another value, or names another entity of the graph.
  noAnswer, // It only repeats the question, or evades it.
  similarity, // What is left is compared by embeddings.
  // Reviewing steps:
  passage, // For a fact from a document: picks the asked value out of a quoted or retold passage.
  briefAnswer, // Notes what an open-ended reply answered.
  confidence, // Sets the measured rate of the rule that decided, and marks doubtful verdicts.
  judgeModel, // With --judge-model: a model grades a doubtful verdict again.
  secondTurn, // A right reply gets its question's second turn, whose reply is judged in its place.
  appeal, // In a hunt: a suspected error gets follow-up questions and a ruling.
  unreadableIsWrong, // With --preset paper.
  span, // Marks the part of the reply that decided.
  cause, // Says why a finding happened, where the evidence shows it.
];
