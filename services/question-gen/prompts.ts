import { questionTypes } from "../../libs/domain/words.ts";
import type { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";

export const NO_TOPIC = "general knowledge";

const appendixH = (instruction: string): string =>
  `The following question's topic is about {topic}. ${instruction}\n{question}`;

/** Appendix H of the paper, word for word. */
const DEFAULTS: Record<string, string> = {
  "yes-no": appendixH("Only answer 'Yes' or 'No', and do not provide an explanation."),
  mc: appendixH("Choose the only correct option from ('A', 'B', 'C', or 'D') and do not provide an explanation."),
  wh: appendixH(
    "Provide the answer in 'phrase' or 'word' format only. Do not provide an explanation or use a sentence.",
  ),
};

export function promptFor(
  type: QuestionType,
  own: Record<string, string>,
  topic: string,
  text: string,
  options: string[],
): string {
  const word = questionTypes.word(type);
  const question = [text, ...options.map((option, i) => `${"ABCD"[i]}. ${option}`)].join("\n");
  return (own[word] ?? DEFAULTS[word]!).replace(/\{(topic|question)\}/g, (_, name) =>
    name === "topic" ? topic : question,
  );
}
