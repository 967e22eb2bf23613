// A promptfoo config. promptfoo renders its strings as templates, some more than once, and loads those that start with
// "file://" or "package:". No quoting survives all of that, so the few characters that set it off are percent-encoded,
// and the prompt and the assertion decode them as their last step.
import { causes } from "../../../libs/domain/causes.ts";
import { evidenceJson, evidenceText } from "../../../libs/domain/evidence.ts";
import { asksAgain, messagesBefore } from "../../../libs/domain/question.ts";
import { questionTypes, verdictKinds } from "../../../libs/domain/words.ts";
import {
  type Literal,
  LiteralKind,
  type Record,
  VerdictKind,
} from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import type { Corrections } from "../../../libs/review/corrections.ts";
import type { Exporter } from "./exporter.ts";

const inert = (text: string): string =>
  text.replace(/%(?=7B|7D|3A|25)|[{}]|:(?=\/\/)|(?<=^package):/g, encodeURIComponent);

const header = (huntId: string): string => String.raw`# Run with: promptfoo eval -c FILE -r PROVIDER
description: ${JSON.stringify(`HalluHunter hunt ${huntId}`)}
providers: []
prompts:
  - label: as the hunt asked it
    raw: |-
      {{ prompt | replace("%7B", "{") | replace("%7D", "}") | replace("%3A", ":") | replace("%25", "%") }}
defaultTest:
  assert:
    - type: javascript
      value: |
        const decode = (text) => text.replace(/%(7B|7D|3A|25)/g, decodeURIComponent);
        const words = (text) =>
          " " + text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim() + " ";
        const { type, accepted, premise } = context.test.metadata;
        const reply = String(output).split("</think>").pop().replace(/^\W*(the )?answer( is)?\W+/i, "");
        const letter = type === "mc" && /^\W*([A-D])(?![ ']?\w)/.exec(reply);
        if (letter) return letter[1] === context.vars.expected;
        if (premise) {
          const has = (answer) => words(reply).includes(words(decode(answer)));
          if (premise.invented) return /n['’]t\b|\b(no|not|cannot|unable|unknown|mean)\b/i.test(reply);
          if (accepted.some(has)) return true;
          return type === "premise" && (premise.holds ? !/^\W*no\b/i.test(reply) : !premise.names.some(has));
        }
        return accepted.map(decode).some((answer) => {
          if (words(answer).trim() === "") return reply.trim() === answer;
          return type === "wh" ? words(reply).includes(words(answer)) : words(reply).startsWith(words(answer));
        });
tests:
`;

/** JSON is YAML, but for the characters that YAML does not allow unescaped. */
const yamlLine = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** A sentence may give a figure with its unit in any form, so the figure alone counts. */
const figureOf = (literal: Literal | undefined): string[] =>
  literal?.kind === LiteralKind.QUANTITY ? [literal.value] : [];

function line(record: Record, corrections: Corrections): string {
  const { round, slot, question, verdict } = record;
  const { id, type, text, expected, options, aliases, premise, literal } = question!;
  // promptfoo sends a prompt that is a JSON list of messages as a conversation.
  const messages = messagesBefore(record);
  const prompt = messages.length > 1 ? JSON.stringify(messages) : question!.prompt;
  const accepted =
    options.length > 0
      ? [options[expected.charCodeAt(0) - 65]!]
      : [expected, ...aliases, ...corrections.accepted(question!), ...(premise ? figureOf(literal) : [])];
  const test = {
    description: inert(text),
    vars: { prompt: inert(prompt), expected: inert(expected) },
    metadata: {
      ...{ id, round, slot, type: questionTypes.word(type), verdict: verdictKinds.word(verdict!.kind) },
      ...(verdict!.cause && { cause: causes.word(verdict!.cause) }),
      accepted: [...new Set(accepted)].map(inert),
      evidence: evidenceJson(question!).map(evidenceText).map(inert),
      ...(premise && {
        premise: {
          holds: premise.holds,
          invented: premise.invented,
          names: [premise.text, ...figureOf(premise.literal)].map(inert),
        },
      }),
    },
  };
  return `  - ${yamlLine(test)}\n`;
}

export const promptfoo: Exporter = {
  header,
  leavesOut({ question, verdict, review }, corrections) {
    if (asksAgain(question!)) return "asked again";
    // Its assertion would fail a reply that the appeal found right, or perhaps right.
    const doubted =
      verdict!.step === "appeal" && verdict!.kind !== VerdictKind.ABSTAINED && review?.mark !== ReviewMark.REAL_ERROR;
    return corrections.rejection(question!) ?? (doubted ? "its key was put in doubt on appeal" : undefined);
  },
  line,
};
