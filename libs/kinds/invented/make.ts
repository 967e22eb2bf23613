import { create } from "@bufbuild/protobuf";
import { fairQuestion } from "../../fairness/question.ts";
import { Ask, PremiseSchema } from "../../proto/halluhunter/common/v1/record_pb.ts";
import type { Make } from "../kind.ts";
import { isTwin } from "../premises.ts";

export const make: Make = (draft) => {
  const { truth, given, ask } = draft;
  if (truth.hops.length > 1 || ask === Ask.SUBJECT) return "needs one fact, asked for its object";
  const label = truth.inventedName;
  if (!label) return "the graph may not list all of this type";
  const holds = isTwin(draft);
  const plain = { label, aliases: [], ownAliases: [], description: "", year: 0, hasNamesake: false, obscure: false };
  const subject = holds ? given : { ...given, ...plain };
  const question = fairQuestion(
    { ...draft, given: subject, truth: { ...truth, nodes: truth.nodes.with(0, subject) } },
    "open",
    [],
  );
  if (typeof question === "string") return question;
  const premise = create(PremiseSchema, { text: subject.label, holds, invented: !holds });
  if (holds) return { ...question, premise };
  return { ...question, premise, expected: `I don't know of ${label}.`, aliases: [], literal: undefined };
};
