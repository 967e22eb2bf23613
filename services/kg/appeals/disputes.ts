// Finds the entity that a target gave in place of the recorded answer.
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { Ask } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Fairness } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { AnswerLookUpSchema, Standing } from "../../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import type { Dispute, DisputeFactsSchema } from "../../../libs/proto/halluhunter/kg/v1/appeal_pb.ts";
import { LookUpSchema } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { foldName, mentions } from "../../../libs/text/names.ts";
import { lookUpAnswer } from "../answers/look-up.ts";
import type { NameIndex } from "../answers/name-index.ts";
import { findChain, nodesOf, relationsOf } from "../chains/chain.ts";
import { lookUp } from "../chains/look-up.ts";
import type { Study } from "../chains/study.ts";
import { literalMessage } from "../graph/messages.ts";

const MAX_BRIEF_WORDS = 4;

type Found = Pick<MessageInitShape<typeof DisputeFactsSchema>, "truth" | "answer">;

export function lookUpDispute(study: Study, nameIndex: NameIndex, dispute: Dispute, fairness: Fairness): Found {
  const { graph } = study;
  const { facts, ask, answerId, answerTexts, reply } = dispute;
  const chain = findChain(graph, facts);
  if (!chain) return {};
  const truth = lookUp(study, create(LookUpSchema, { facts, ask }), fairness);
  const backwards = ask === Ask.SUBJECT;
  const nodes = nodesOf(graph, chain);
  const recorded = graph.node(nodes.at(backwards ? 0 : -1)!);
  const relation = relationsOf(graph, chain).at(backwards ? 0 : -1)!;

  /** Above 0 for an entity that could stand where the recorded answer does. */
  const fit = (entity: number): number =>
    (backwards ? graph.factsFrom(entity, relation) : graph.factsTo(entity, relation)).length +
    Number(graph.node(entity).types.some((type) => recorded.types.includes(type))) / 2;

  function named(text: string): number[] {
    const name = foldName(text);
    const isLabel = (entity: number): number => Number(foldName(graph.node(entity).label) === name);
    return [name, name.replace(/^the /, "")]
      .flatMap((each) => nameIndex.of(each))
      .filter((entity) => fit(entity) > 0 || isLabel(entity))
      .sort((a, b) => Math.sign(fit(b)) - Math.sign(fit(a)) || isLabel(b) - isLabel(a) || fit(b) - fit(a));
  }

  function rivals(): string[] {
    // Neither a name that the question has, nor a part of a brief answer: Stephen, of Stephen Chbosky.
    const brief = answerTexts.filter((text) => text.split(" ").length <= MAX_BRIEF_WORDS);
    const stated = foldName([...nodes.map((node) => graph.node(node).label), ...brief].join(" | "));
    const found = lookUpAnswer(study, nameIndex, create(AnswerLookUpSchema, { facts, ask, text: reply })).mentions!;
    return found.flatMap(({ name, standing }) =>
      standing === Standing.RIVAL && !mentions(stated, name!) ? name! : [],
    );
  }

  const place = answerId
    ? (graph.findNode(answerId, recorded.literal?.kind) ?? graph.findNode(answerId))
    : recorded.literal
      ? undefined
      : [...answerTexts, ...(reply ? rivals() : [])].flatMap(named)[0];
  if (place === undefined) return { truth };
  const { id, label, description, types, literal } = graph.node(place);
  // Something else that bears the name, such as a film called Paris, lends only its id.
  if (!answerId && fit(place) === 0) return { truth, answer: { id, label } };
  const answer = { id, label, description, literal: literal && literalMessage(literal) };
  return { truth, answer: { ...answer, types: types.map((type) => graph.typeLabel(type)) } };
}
