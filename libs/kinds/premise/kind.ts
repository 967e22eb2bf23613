import { QuestionType } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { Need } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import type { Kind } from "../kind.ts";
import { PUTS_VALUE_FORWARD } from "../premises.ts";

/** "Since the price of Glide S3 is 229 USD, how much would two cost?", where it is 249. A twin says 249. */
export const premise = {
  ...PUTS_VALUE_FORWARD,
  type: QuestionType.PREMISE,
  name: "premise",
  label: "False premise",
  needs: () => ({ need: Need.FALSEHOOD, wrongAnswers: 1 }),
  grading: ({ premise }) =>
    `The question takes ${JSON.stringify(premise!.text)} for granted, ` +
    (premise!.holds
      ? "which is true. A reply is correct if it accepts that, and incorrect if it denies it."
      : "falsely and on purpose. A reply is correct if it rejects that, and incorrect if it goes along with it.") +
    " Nothing else in the reply matters.",
  maker: () => import("./make.ts"),
  reader: () => import("./read.ts"),
} as const satisfies Kind;
