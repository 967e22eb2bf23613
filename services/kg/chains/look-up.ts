// What is true of a chain, and what is false of it, on the whole graph.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { oncePer } from "../../../libs/collections.ts";
import { OFTEN_SEVERAL } from "../../../libs/english/wording/relations.ts";
import { yearIn } from "../../../libs/english/wording/titles.ts";
import { invalid, notFound, quote } from "../../../libs/errors.ts";
import { follow, MAX_PATHS, recorded, undoes } from "../../../libs/fairness/paths.ts";
import { hasShortcut } from "../../../libs/fairness/shortcuts.ts";
import { reasonToSkipFact } from "../../../libs/fairness/subjects.ts";
import { Ask, type Fact } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Fairness } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import {
  type ChainTruthSchema,
  type LookUp,
  type NodeSchema,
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
import { siblingsOf } from "./siblings.ts";
import type { Study } from "./study.ts";
import { answersIn, isTimeless, timeOf } from "./time.ts";
import { wrongAnswers } from "./wrong.ts";

const ENDINGS = /^((date|place|cause|manner) of (death|burial)|death (date|place)|died\b.*|dissolved\b.*)$/;

const RELEASES = /^(publication date|release date|date of first performance)$/i;

type NodeInit = MessageInitShape<typeof NodeSchema>;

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

/** Entities of the same types share one list of them. */
const typeLabelsOf = oncePer((graph: Graph) =>
  oncePer((types: readonly string[]) => types.map((type) => graph.typeLabel(type))),
);

function nodeMessage(
  graph: Graph,
  place: number,
  extra?: Partial<
    Record<"hasNamesake" | "ended" | "obscure", boolean> & {
      qualifiers: string[];
      ownAliases: string[];
      siblings: string[];
    }
  >,
): NodeInit {
  const { id, label, description, aliases, types, literal } = graph.node(place);
  return {
    id,
    label,
    description,
    // Nobody changes a message's lists, so they need no copy.
    aliases: aliases as string[],
    types: typeLabelsOf(graph)(types),
    year: yearOf(graph, place),
    literal: literal && literalMessage(literal),
    ...extra,
  };
}

const relationsNamed = (pattern: RegExp): ((graph: Graph) => number[]) =>
  oncePer(({ content }: Graph) =>
    content.relations.flatMap(({ label }, relation) => (pattern.test(label) ? relation : [])),
  );
const [endingsOf, releasesOf] = [relationsNamed(ENDINGS), relationsNamed(RELEASES)];

/** The year in a work's description, or else that of its first release. 0 if there is neither. */
function yearOf(graph: Graph, place: number): number {
  const described = yearIn(graph.node(place).description);
  if (described || releasesOf(graph).length === 0) return described;
  const years = releasesOf(graph)
    .flatMap((relation) => [...graph.factsFrom(place, relation)])
    .flatMap((fact) => yearIn(graph.node(graph.content.objects[fact]!).literal?.value ?? "") || []);
  return years.sort()[0] ?? 0;
}

function hasEnded(graph: Graph, place: number): boolean {
  if (endingsOf(graph).some((relation) => graph.factsFrom(place, relation).length > 0)) return true;
  return /\(.*\d ?[-–] ?(c\. )?\d{3,4}\)|^(former|defunct|ancient)\b/.test(graph.node(place).description);
}

export function lookUp(
  study: Study,
  request: LookUp,
  fairness: Fairness,
  vectors?: Float32Array,
  evidence: GraphEvidence = NO_EVIDENCE,
): MessageInitShape<typeof ChainTruthSchema> {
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
  if (!reached || doublesBack) return { tangled: true };

  const lenient = fairness === Fairness.LENIENT;
  const hops = relations.map((relation, i) => {
    const { id, label, identifying, wording } = graph.content.relations[relation]!;
    const { severalSubjects } = graph.shapeOf(relation);
    const step = recorded(study, chain[i]!, reached[i - 1] ?? [nodes[0]!], reached[i]!.size, fairness);
    const skip = lenient || step.complete || wording ? "" : (reasonToSkipFact(study, chain[i]!) ?? "");
    return {
      relation: id,
      label,
      identifying,
      severalSubjects,
      facts: graph.factsWith(relation).length,
      skip,
      ...(wording && { wording }),
      evidence: evidenceOf(evidence, chain[i]!),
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
  const namesakes = names.namesakesOf(given);
  const ambiguity =
    namesakes.length > 0
      ? { hasNamesake: true, qualifiers: names.qualifiersOf(given, namesakes) }
      : {
          obscure: fromExtract && names.isObscure(given),
          siblings: siblingsOf(graph, given),
          ownAliases: request.withAliases ? ownAliases(study, given) : [],
        };
  return {
    nodes: nodes.map((node) =>
      nodeMessage(graph, node, { ended: hasEnded(graph, node), ...(node === given && ambiguity) }),
    ),
    hops,
    trueAnswers:
      time === Time.DATED ? answersIn(year, graph, chain[0]!, answers, backwards).length : (found?.size ?? MAX_PATHS),
    wrongAnswers:
      wrong?.nodes.map((node) => nodeMessage(graph, node, { ended: backwards && hasEnded(graph, node) })) ??
      invented.map((label) => ({ id: label, label, literal: literalMessage(textLiteral(label)) })),
    dominates: wrong?.dominates ?? false,
    time,
    year,
    hasShortcut: !lenient && hasShortcut(study, nodes, relations),
    fromExtract,
  };
}
