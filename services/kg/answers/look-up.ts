// Finds the true answers of a chain, and how the entities that a reply names relate to them.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { follow } from "../../../libs/fairness/paths.ts";
import { Ask } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  type AnswerLookUp,
  type AnswerTruthSchema,
  type MentionSchema,
  Standing,
} from "../../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import { Time } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { foldName } from "../../../libs/text/names.ts";
import { findChain, nodesOf, relationsOf } from "../chains/chain.ts";
import type { Study } from "../chains/study.ts";
import { answersIn, timeOf } from "../chains/time.ts";
import { literalMessage } from "../graph/messages.ts";
import { type NameIndex, namesOf } from "./name-index.ts";

const MAX_NAME_WORDS = 12;
const MAX_LISTED = 50;
/** Containment is checked against this many true answers. */
const MAX_COMPARED = 300;

interface ChainAnswers {
  /** The answer that the question was made from, and then the other true ones. */
  answers: number[];
  /** The relation at the end that is asked for. */
  relation: number;
  backwards: boolean;
  /** The subject of the chain's last fact. */
  holder: number;
}

function trueAnswers(study: Study, chain: number[], backwards: boolean): ChainAnswers {
  const { graph } = study;
  const [nodes, relations] = [nodesOf(graph, chain), relationsOf(graph, chain)];
  const [given, answer] = backwards ? [nodes.at(-1)!, nodes[0]!] : [nodes[0]!, nodes.at(-1)!];
  const reached = follow(study, given, relations, backwards)?.at(-1) ?? [];
  const { time, year } = timeOf(graph.qualifiersOf(chain[0]!));
  // For a dated question, only answers that hold in that year count.
  const dated = chain.length === 1 && time === Time.DATED;
  return {
    answers: [...new Set([answer, ...(dated ? answersIn(year, graph, chain[0]!, reached, backwards) : reached)])],
    relation: relations.at(backwards ? 0 : -1)!,
    backwards,
    holder: nodes.at(-2)!,
  };
}

function standingOf(
  { graph, links }: Study,
  { answers, relation, backwards, holder }: ChainAnswers,
  entity: number,
): Standing {
  if (answers.includes(entity)) return Standing.TRUE;
  const compared = answers.slice(0, MAX_COMPARED);
  // A part does not inherit the facts of the whole: Lyon is in France, but does not share France's capital.
  if (!backwards && compared.some((answer) => links.liesWithin(entity, answer))) return Standing.NARROWER;
  if (compared.some((answer) => links.nested(entity, answer))) return Standing.VAGUE;
  // Costa Rica is in Central America, whichever continent was expected.
  const placed = !backwards && links.liesWithin(holder, answers[0]!);
  if (placed && links.liesWithin(holder, entity)) return Standing.VAGUE;
  const { types } = graph.node(answers[0]!);
  const playsItsPart = (backwards ? graph.factsFrom(entity, relation) : graph.factsTo(entity, relation)).length > 0;
  const alike = playsItsPart || graph.node(entity).types.some((type) => types.includes(type));
  return alike ? Standing.RIVAL : Standing.OTHER;
}

function mentionOf(
  study: Study,
  asked: ChainAnswers,
  name: string,
  entities: number[],
): MessageInitShape<typeof MentionSchema> {
  const isAlias = (entity: number): number => Number(namesOf(study.graph, entity)[0] !== name);
  const [best] = entities
    .map((entity) => ({ entity, standing: standingOf(study, asked, entity) }))
    .sort((a, b) => a.standing - b.standing || isAlias(a.entity) - isAlias(b.entity));
  return { name, label: study.graph.node(best!.entity).label, standing: best!.standing };
}

export function lookUpAnswer(
  study: Study,
  nameIndex: NameIndex,
  { facts, ask, text }: AnswerLookUp,
): MessageInitShape<typeof AnswerTruthSchema> {
  const { graph } = study;
  const chain = findChain(graph, facts);
  if (!chain) return {};
  const asked = trueAnswers(study, chain, ask === Ask.SUBJECT);

  const words = foldName(text).split(" ");
  const mentions = [];
  for (let start = 0; start < words.length; start++) {
    for (let end = Math.min(start + MAX_NAME_WORDS, words.length); end > start; end--) {
      const name = words.slice(start, end).join(" ");
      const entities = nameIndex.of(name);
      if (entities.length === 0) continue;
      mentions.push(mentionOf(study, asked, name, entities));
      start = end - 1;
      break;
    }
  }

  const nodes = asked.answers.slice(0, MAX_LISTED).map((answer) => graph.node(answer));
  return {
    mentions,
    values: nodes.flatMap(({ literal }) => (literal ? literalMessage(literal) : [])),
    labels: nodes.flatMap(({ literal, label }) => (literal || !label ? [] : label)),
  };
}
