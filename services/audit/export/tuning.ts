// Fine-tuning files. Each line teaches the expected answer to a question that the target got wrong.
import { type ChatMessage, messagesBefore } from "../../../libs/domain/question.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { whyUntrusted } from "../../../libs/review/marks.ts";
import { type Exporter, jsonLine } from "./exporter.ts";

/** A reply to a premise must take a stand on it, which the answer alone does not. */
function rightReply({ question, verdict }: Record): string {
  const { premise, expected } = question!;
  if (!verdict!.uptake || premise!.invented) return expected;
  return premise!.holds ? `Yes, it is ${expected}.` : `No, it is ${expected}, not ${premise!.text}.`;
}

function tuning(example: (before: ChatMessage[], right: ChatMessage, wrong: ChatMessage) => object): Exporter {
  return {
    findings: true,
    leavesOut: whyUntrusted,
    line: (record) =>
      jsonLine(
        example(
          messagesBefore(record),
          { role: "assistant", content: rightReply(record) },
          { role: "assistant", content: record.reply!.text },
        ),
      ),
  };
}

export const chat: Exporter = tuning((before, right) => ({ messages: [...before, right] }));

export const preference: Exporter = tuning((before, right, wrong) => ({
  prompt: before,
  chosen: [right],
  rejected: [wrong],
}));

export const openaiPreference: Exporter = tuning((before, right, wrong) => ({
  input: { messages: before },
  preferred_output: [right],
  non_preferred_output: [wrong],
}));
