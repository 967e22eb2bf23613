import { create } from "@bufbuild/protobuf";
import { distractorKinds, fairnesses, questionTypes } from "../../libs/domain/words.ts";
import { invalid, quote } from "../../libs/errors.ts";
import {
  Distractors,
  Fairness,
  type QuestionSettings,
  QuestionSettingsSchema,
} from "../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { checkBatch, oneOf } from "../../libs/rpc/validate.ts";

const MAX_TEMPLATE_CHARS = 500;
const MAX_PROMPT_CHARS = 20_000;

/** The placeholders that each part of a template must have. Others are rejected, since they would reveal the answer. */
const PARTS = { yesNo: ["subject", "object"], object: ["subject"], subject: ["object"], phrase: ["subject"] } as const;

function checkTemplate(field: string, text: string, needed: readonly string[]): void {
  const found = [...text.matchAll(/\{([^{}]*)\}/g)].map(([, name]) => name!);
  const wanted = needed.map((name) => `{${name}}`).join(" and ");
  if (needed.some((name) => !found.includes(name)) || found.some((name) => !needed.includes(name))) {
    throw invalid(`${field} must hold ${wanted} and no other placeholder, unlike ${quote(text)}.`);
  }
  if (text.length > MAX_TEMPLATE_CHARS) throw invalid(`${field} is longer than ${MAX_TEMPLATE_CHARS} characters.`);
}

/** The settings, checked, with their defaults filled in. */
export function readSettings(given: QuestionSettings | undefined): QuestionSettings {
  const settings = given ?? create(QuestionSettingsSchema);
  const { fairness, distractors, templates, exclude, prompts } = settings;
  if (fairness) oneOf("fairness", fairnesses.word(fairness), fairnesses.values.map(fairnesses.word));
  if (distractors)
    oneOf("distractors", distractorKinds.word(distractors), distractorKinds.values.map(distractorKinds.word));
  checkBatch("templates", Object.keys(templates));
  checkBatch("exclude", exclude);
  for (const [relation, template] of Object.entries(templates)) {
    for (const part of Object.keys(PARTS) as (keyof typeof PARTS)[]) {
      const field = `templates.${relation}.${part === "yesNo" ? "yes-no" : part}`;
      if (template[part]) checkTemplate(field, template[part], PARTS[part]);
    }
  }
  for (const [type, prompt] of Object.entries(prompts)) {
    oneOf("A key of prompts", type, questionTypes.values.map(questionTypes.word));
    if (!prompt.includes("{question}") || prompt.length > MAX_PROMPT_CHARS) {
      throw invalid(`prompts.${type} must hold {question}, and be at most ${MAX_PROMPT_CHARS} characters long.`);
    }
  }
  return { ...settings, fairness: fairness || Fairness.STANDARD, distractors: distractors || Distractors.BALANCED };
}
