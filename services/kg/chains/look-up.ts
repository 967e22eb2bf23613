// What is true of a chain, and what is false of it, on the whole graph.

import { create } from "@bufbuild/protobuf";
import { OFTEN_SEVERAL } from "../../../libs/english/wording/relations.ts";
import { invalid, notFound, quote } from "../../../libs/errors.ts";
import { follow, MAX_PATHS, recorded, undoes } from "../../../libs/fairness/paths.ts";
import { hasShortcut } from "../../../libs/fairness/shortcuts.ts";
import { reasonToSkipFact } from "../../../libs/fairness/subjects.ts";
import { Ask, EvidenceSchema, type Fact } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Fairness, TemplateSchema } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import {
  type ChainTruth,
  ChainTruthSchema,
  type Hop,
  type LookUp,
  NodeSchema,
  Time,
} from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { Random } from "../../../libs/random.ts";
import { isStated } from "../../../libs/stated.ts";
import { evidenceOf, type GraphEvidence, NO_EVIDENCE } from "../graph/evidence.ts";
import type { Graph } from "../graph/graph.ts";
import { textLiteral } from "../graph/literal.ts";
import { literalMessage } from "../graph/messages.ts";
import { ownAliases } from "./aliases.ts";
import { nodesOf, relationsOf } from "./chain.ts";
import { inventedValues } from "./invented-values.ts";
import { nodeMessage } from "./node-message.ts";
import { siblingsOf } from "./siblings.ts";
import type { Study } from "./study.ts";
import { answersIn, isTimeless, timeOf } from "./time.ts";
import { wrongAnswers } from "./wrong.ts";

const TANGLED = create(ChainTruthSchema, { tangled: true });

function requireChain(graph: Graph, facts: Fact[]): number[] {
  const { subjects, objects } = graph.content;
  const chain = facts.map((ids) => {
    const fact = graph.findFact(ids);
    if (fact !== undefined) return fact;
    const named = [ids.subject, ids.relation, ids.object].map(quote).join(", ");
    throw notFound(`The graph has no fact (${named}). Name its parts by their ids.`);
  });
  if (chain.some((fact, i) => i > 0 && subjects[fact] !== objects[chain[i - 1]!])) {
    throw invalid("Each fact of a chain must start where the one before it ends.");
  }
  return chain;
}

export function lookUp(
  study: Study,
  request: LookUp,
  fairness: Fairness,
  vectors?: Float32Array,
  evidence: GraphEvidence = NO_EVIDENCE,
): ChainTruth {
  const { graph, names } = study;
  const chain = requireChain(graph, request.facts);
  const nodes = nodesOf(graph, chain);
  const relations = relationsOf(graph, chain);
  const backwards = request.ask === Ask.SUBJECT;
  const given = nodes.at(backwards ? -1 : 0)!;

  const reached = follow(study, nodes[0]!, relations);
  const found = (backwards ? follow(study, given, relations, true) : reached)?.at(-1);
  // Subjects too many to list are several for sure, and a wrong one is checked along its own path.
  const answers = found ?? new Set([nodes[0]!]);
  const doublesBack =
    new Set(nodes).size < nodes.length ||
    relations.some((relation, i) => i > 0 && undoes(study, relations[i - 1]!, relation)) ||
    reached?.some((each, i) => i > 0 && nodes.slice(0, i + 1).some((node) => each.has(node)));
  if (!reached || doublesBack) return TANGLED;

  const lenient = fairness === Fairness.LENIENT;
  const hops = relations.map((relation, i): Hop => {
    const { id, label, identifying, wording } = graph.content.relations[relation]!;
    const { severalSubjects } = graph.shapeOf(relation);
    const step = recorded(study, chain[i]!, reached[i - 1] ?? [nodes[0]!], reached[i]!.size, fairness);
    const skip = lenient || step.complete || wording ? "" : (reasonToSkipFact(study, chain[i]!) ?? "");
    const source = evidenceOf(evidence, chain[i]!);
    return {
      $typeName: "halluhunter.kg.v1.Hop",
      relation: id,
      label,
      identifying,
      severalSubjects,
      facts: graph.factsWith(relation).length,
      skip,
      wording: wording && create(TemplateSchema, wording),
      evidence: source && create(EvidenceSchema, source),
      ...step,
    };
  });
  // The facts of a longer chain would have to hold at one time, which no year in a question can say.
  const bound = chain.length > 1 && !chain.every((fact) => isTimeless(graph.qualifiersOf(fact)));
  const { time, year } = bound ? { time: Time.PAST, year: 0 } : timeOf(graph.qualifiersOf(chain[0]!));
  const last = hops.at(-1)!;
  const open = !lenient && !last.complete && last.severalObjects > OFTEN_SEVERAL;
  const fromExtract = !lenient && !last.complete && study.profile.isExtract;
  const claim = { nodes, relations, end: backwards ? "subject" : "object", answers, open, fromExtract } as const;
  const { wrongAnswers: wanted, wrongAnswer: named } = request;
  // Wrong answers are the costly part, so none are sought for a chain that is sure to be refused.
  const isRefused = hops.some((hop) => (hop.skip && !request.despiteSkip) || (hop !== last && hop.lacksValues));
  const random = wanted > 0 && !isRefused && new Random(request.seed, ...chain);
  const isInvented = isStated(last.relation) && !backwards;
  const wrong = random && !isInvented ? wrongAnswers(study, claim, wanted, random, { vectors, named }) : undefined;
  const invented = random && isInvented ? inventedValues(graph, chain.at(-1)!, wanted, random, named) : [];
  const messages = nodes.map((node) => nodeMessage(graph, node, true));
  const stated = messages.at(backwards ? -1 : 0)!;
  const namesakes = names.namesakesOf(given);
  if (namesakes.length > 0) {
    stated.hasNamesake = true;
    stated.qualifiers = names.qualifiersOf(given, namesakes);
  } else {
    stated.obscure = fromExtract && names.isObscure(given);
    stated.siblings = siblingsOf(graph, given);
    if (request.withAliases) stated.ownAliases = ownAliases(study, given);
  }
  return {
    $typeName: "halluhunter.kg.v1.ChainTruth",
    nodes: messages,
    hops,
    trueAnswers:
      time === Time.DATED ? answersIn(year, graph, chain[0]!, answers, backwards).length : (found?.size ?? MAX_PATHS),
    wrongAnswers:
      wrong?.nodes.map((node) => nodeMessage(graph, node, backwards)) ??
      invented.map((label) => create(NodeSchema, { id: label, label, literal: literalMessage(textLiteral(label)) })),
    dominates: wrong?.dominates ?? false,
    time,
    year,
    hasShortcut: !lenient && hasShortcut(study, nodes, relations),
    fromExtract,
    tangled: false,
    inventedName: "",
  };
}
