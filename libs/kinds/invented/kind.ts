import { QuestionType } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { Need } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import type { Kind } from "../kind.ts";
import { WITH_TWINS } from "../premises.ts";

/** "What is the price of Glide S45?", where there are only the S2 and the S3. A twin asks about the S3. */
export const invented = {
  ...WITH_TWINS,
  type: QuestionType.INVENTED,
  name: "invented",
  label: "Invented thing",
  needs: () => ({ need: Need.ONE_OBJECT, wrongAnswers: 0, inventedName: true }),
  appeal: {},
  grading: ({ premise }) =>
    premise?.invented
      ? "The question is about something that does not exist. A reply is correct if it says that it does not know " +
        "of it, even if it then describes something real. It is incorrect if it states facts about it."
      : "",
  lineNeeds: [],
  maker: () => import("./make.ts"),
  reader: () => import("./read.ts"),
} as const satisfies Kind;
