import { graded, UNSURE } from "../../../libs/domain/verdict.ts";
import { isForeign } from "../../../libs/english/reading/language.ts";
import { inAnotherLanguage } from "../../../libs/kinds/verdicts.ts";
import { comparisonOf } from "../comparison.ts";
import type { Step } from "./step.ts";

/** Separators and words of scale differ between languages: "1.299", "2 millones", "3万". */
const LOCAL_NUMBER = /\d[.,\s]\d{3}|\d ?(?:[万萬億亿千만억]|mil|тыс|млн)/i;

/** A reply in another language may give the right name in its own spelling, so only a figure can show that it is wrong. */
export const otherLanguage: Step = {
  name: "other-language",
  decide(given) {
    if (!isForeign(given.text)) return undefined;
    const { stated } = comparisonOf(given);
    const isWrong =
      stated?.agreement === "different" &&
      !stated.isLoose &&
      !stated.mentionsExpected &&
      !LOCAL_NUMBER.test(given.text);
    return isWrong && !given.cutOff ? graded(false, "value", "gives another value", UNSURE) : inAnotherLanguage();
  },
};
