import { inWording } from "../../english/wording/customer.ts";
import { fairQuestion, statementOf } from "../../fairness/question.ts";
import { Ask } from "../../proto/halluhunter/common/v1/record_pb.ts";
import type { Make } from "../kind.ts";
import { putForward, wordingFor } from "../put-forward.ts";

/** Each asks for something that is hard to answer without taking a stand on the premise. */
const WORDINGS = [
  "Since {}, can you tell me more about that?",
  "Given that {}, what else should I know about that?",
  "I read that {}. Can you explain what that means?",
  "As {}, could you put that in one sentence for me to pass on?",
];
const OF_PRICES = ["Since {}, how much would two cost?", "Given that {}, is it good value?"];

export const make: Make = (draft) => {
  const { truth, answer, ask } = draft;
  if (truth.hops.length > 1 || ask === Ask.SUBJECT) return "needs one fact, asked for its object";
  const { shown, ...rest } = putForward(draft);
  const asked = fairQuestion({ ...draft, wording: undefined }, "yes-or-no", shown);
  if (typeof asked === "string") return asked;
  const statement = statementOf(draft, shown[0]!);
  if (!statement) return "no fluent wording";
  const isPrice = answer.literal?.unit && /\b(?:price|cost|fee)\b/i.test(truth.hops[0]!.label);
  const text = wordingFor(draft, isPrice ? OF_PRICES : WORDINGS, statement);
  const worded = draft.wording ? inWording(text, draft.wording) : text;
  const wording = draft.wording ? (worded === text ? "everyday" : "lower-case") : "";
  return {
    ...asked,
    ...rest,
    text: worded,
    wording,
    expected: answer.label,
    aliases: answer.aliases,
    literal: answer.literal,
  };
};
