import type { Wordings } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted, number } from "../../libs/text/prose.ts";

/** One sentence on the facts that were asked in several wordings, for the terminal and the report. */
export const wordingsText = ({ compared, inconsistent }: Wordings): string =>
  `Right in one wording, and wrong or declined in another: ${number(inconsistent)} of ${counted(compared, "fact")} asked in two.`;
