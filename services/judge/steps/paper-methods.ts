import { mapInTurns } from "../../../libs/async.ts";
import { scored, verdict } from "../../../libs/domain/verdict.ts";
import { acceptedAnswers } from "../../../libs/english/names/name.ts";
import { stanceOf } from "../../../libs/english/reading/stance.ts";
import { unanswered } from "../../../libs/kinds/verdicts.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { askForGrade } from "../model.ts";
import type { Pair } from "../similarity/cosines.ts";
import { levenshtein, unigrams } from "../similarity/lexical.ts";
import type { Step } from "./step.ts";

/** Compares the whole reply with each accepted answer, in one of the paper's five ways. */
export const paperMethods: Step<number> = {
  name: "paper-methods",
  async prepare(cases, { settings: { method }, sentenceCosines, wordCosines }) {
    if (method === "cascade" || method === "llm") return [];
    const groups = cases.map(({ text, question }) => acceptedAnswers(question).map((name): Pair => [text, name]));
    if (method === "sentence-transformer") return sentenceCosines.of(groups);
    if (method === "word-embedding") return wordCosines.of(groups);
    const measure = method === "levenshtein" ? levenshtein : unigrams;
    return mapInTurns(groups, (pairs) => Math.max(...pairs.map(([text, name]) => measure(text, name))));
  },
  decide(given, score) {
    const { method, threshold } = given.settings;
    if (method === "cascade") return undefined;
    if (stanceOf(given.text).declines || (given.cutOff && (method === "llm" || score < threshold)))
      return unanswered(given);
    if (method === "llm")
      return askForGrade(given) ?? verdict(VerdictKind.UNREADABLE, "reading", "only addresses the judge", 0);
    return scored(score, threshold, method === "sentence-transformer" ? "embedding" : method);
  },
};
