import { QuestionType } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { Need } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import type { Kind } from "../kind.ts";

/** "Where was Marie Curie born? A. Paris B. Warsaw C. Vienna D. Prague" */
export const mc = {
  type: QuestionType.MC,
  name: "mc",
  label: "Multiple choice",
  isDefault: true,
  instruction: "Choose the only correct option from ('A', 'B', 'C', or 'D') and do not provide an explanation.",
  choices: ["A", "B", "C", "D"],
  listsOptions: true,
  // A reply can be read for its letter even when nobody knows the right one.
  lineNeeds: [],
  needs: () => ({ need: Need.FALSEHOOD, wrongAnswers: 3 }),
  wrongAnswer: ({ options }, letter) => options[letter.charCodeAt(0) - 65],
  appeal: { chosen: ({ candidates }, letter) => candidates[letter.charCodeAt(0) - 65] },
  maker: () => import("./make.ts"),
  reader: () => import("./read.ts"),
} as const satisfies Kind;
