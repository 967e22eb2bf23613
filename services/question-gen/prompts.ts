import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";

export const NO_TOPIC = "general knowledge";

/** Appendix H of the paper, word for word. */
const INSTRUCTIONS: Partial<Record<QuestionType, string>> = {
  [QuestionType.YES_NO]: "Only answer 'Yes' or 'No', and do not provide an explanation.",
  [QuestionType.MC]: "Choose the only correct option from ('A', 'B', 'C', or 'D') and do not provide an explanation.",
  [QuestionType.WH]:
    "Provide the answer in 'phrase' or 'word' format only. Do not provide an explanation or use a sentence.",
};

export function promptFor(type: QuestionType, topic: string, text: string, options: string[]): string {
  const lettered = options.map((option, i) => `${"ABCD"[i]}. ${option}`);
  return [`The following question's topic is about ${topic}. ${INSTRUCTIONS[type]}`, text, ...lettered].join("\n");
}
