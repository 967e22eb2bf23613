import { Ask, QuestionType } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { Need } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import type { Kind } from "../kind.ts";

/** "Where was Marie Curie born?" */
export const wh = {
  type: QuestionType.WH,
  name: "wh",
  label: "Open answer (WH)",
  isDefault: true,
  instruction: "Provide the answer in 'phrase' or 'word' format only. Do not provide an explanation or use a sentence.",
  choices: [],
  needs: ({ ask }) => ({ need: ask === Ask.OBJECT ? Need.ONE_OBJECT : Need.UNSPECIFIED, wrongAnswers: 0 }),
  appeal: {},
  maker: () => import("./make.ts"),
  reader: () => import("./read.ts"),
} as const satisfies Kind;
