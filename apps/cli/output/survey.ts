import { questionTypes } from "../../../libs/domain/words.ts";
import type { SurveyGraphResponse } from "../../../libs/proto/halluhunter/question_gen/v1/question_gen_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { percent } from "../../console/format.ts";
import { table } from "../../runtime/terminal.ts";

export function surveyJson({ facts, asked, types }: SurveyGraphResponse): object {
  const byType = types.map((each) => [questionTypes.word(each.type), { asked: each.asked, skipped: each.skipped }]);
  return { sampled: facts, asked, types: Object.fromEntries(byType) };
}

export function surveyText({ facts, asked, types }: SurveyGraphResponse): string {
  const reasons = [...new Set(types.flatMap(({ skipped }) => Object.keys(skipped)))].sort();
  return `\nOf ${number(facts)} facts drawn at random, ${percent(asked / facts)} give a fair question.\n${table([
    ["", ...types.map(({ type }) => questionTypes.word(type))],
    ["asked", ...types.map((each) => number(each.asked))],
    ...reasons.map((reason) => [reason, ...types.map(({ skipped }) => number(skipped[reason] ?? 0))]),
  ])}`;
}
