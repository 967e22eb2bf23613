// Fine-tuning files. Each line teaches the expected answer to a question that the target got wrong.
import { whyUntrusted } from "../../../libs/review/marks.ts";
import { type Exporter, jsonLine } from "./exporter.ts";

interface Message {
  role: "user" | "assistant";
  content: string;
}

function tuning(example: (prompt: Message, right: Message, wrong: Message) => object): Exporter {
  return {
    findings: true,
    leavesOut: whyUntrusted,
    line: ({ question, reply }) =>
      jsonLine(
        example(
          { role: "user", content: question!.prompt },
          { role: "assistant", content: question!.expected },
          { role: "assistant", content: reply!.text },
        ),
      ),
  };
}

export const chat: Exporter = tuning((prompt, right) => ({ messages: [prompt, right] }));

export const preference: Exporter = tuning((prompt, right, wrong) => ({
  prompt: [prompt],
  chosen: [right],
  rejected: [wrong],
}));

export const openaiPreference: Exporter = tuning((prompt, right, wrong) => ({
  input: { messages: [prompt] },
  preferred_output: [right],
  non_preferred_output: [wrong],
}));
