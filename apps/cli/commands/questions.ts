import { countsByReason } from "../../../libs/collections.ts";
import { questionJson } from "../../../libs/domain/question.ts";
import { leftOutNotes } from "../../console/premise-wording.ts";
import { withApi } from "../../runtime/connect.ts";
import { questionSettings } from "../../runtime/hunts/settings.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { jsonLines, print, tell } from "../../runtime/terminal.ts";

export const questions = (settings: Resolved): Promise<void> =>
  withApi(settings, { needs: ["kg", "question-gen", "evaluator"] }, async (api) => {
    const { count = settings.questions } = settings;
    let printed = 0;
    let skipped: Record<string, number> = {};
    let notes: string[] = [];
    const request = { settings: { ...(await questionSettings(api, settings)), questions: count } };
    for await (const page of api.hunts.previewQuestions(request)) {
      await print(jsonLines(page.questions.map(questionJson)));
      printed += page.questions.length;
      skipped = page.skipped;
      if (page.settings) notes = leftOutNotes(page.settings);
    }
    for (const note of notes) tell(note);
    const reasons = countsByReason(skipped);
    if (reasons.length > 0) tell(`Passed over as unfair: ${reasons.join("; ")}.`);
    if (count && printed < count) tell(`The graph gives only ${printed} fair questions of these kinds.`);
  });
