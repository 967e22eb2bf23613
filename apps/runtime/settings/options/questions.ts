import * as z from "zod";
import { asks, distractorKinds, fairnesses, questionTypes } from "../../../../libs/domain/words.ts";
import { DEFAULT_TYPES } from "../../../../libs/kinds/index.ts";
import { written } from "./form.ts";
import { choice, commaList, flag, many, type Option, text, whole, word } from "./option.ts";

export const QUESTIONS = {
  graph: { value: "G", help: "a stored graph's name, a file or a folder (default: the starter graph)", schema: text },
  topic: {
    value: "T",
    help: 'a topic or domain of the graph, or criteria such as "occupation: emperor"; may be repeated',
    schema: many(text),
    repeatable: true,
  },
  types: {
    value: "LIST",
    help: `question types (default: ${DEFAULT_TYPES.map(questionTypes.word).join(",")})`,
    schema: commaList(word(questionTypes)),
  },
  hops: { value: "LIST", help: "facts in a question's chain (default: 1)", schema: commaList(whole(1, 4)) },
  ask: {
    value: "END",
    help: "the end of a chain to ask for: object, subject or both (default: object)",
    schema: written(
      { kind: "either", of: [commaList(word(asks)), choice("both")] },
      z.preprocess(
        (value) => (/^both$/i.test(String(value)) ? "object,subject" : value),
        commaList(word(asks, ", both")),
      ),
    ),
  },
  seed: { value: "N", help: "the same seed asks the same questions (default: 0)", schema: whole(0, 2 ** 32 - 1) },
  fairness: {
    value: "LEVEL",
    help: "how wary to be of facts that the graph may lack: lenient, standard or strict (default: standard)",
    schema: word(fairnesses),
  },
  distractors: {
    value: "KIND",
    help: "wrong options: balanced, or near the answer in the embedding (default: balanced)",
    schema: word(distractorKinds),
  },
  exclude: {
    value: "RELATION",
    help: "a relation never to ask, by label or id; may be repeated",
    schema: many(text),
    repeatable: true,
  },
  "customer-words": {
    help: 'ask as customers type, as in "how much is the glide s3", in several wordings and with no instruction',
    schema: flag,
  },
  rewriter: { value: "NAME", help: "a declared target that rewrites each question (default: none)", schema: text },
  count: { value: "N", help: "how many questions (default: 60, or 1,000 for a suite)", schema: whole(1, 1_000_000) },
} satisfies Record<string, Option>;
