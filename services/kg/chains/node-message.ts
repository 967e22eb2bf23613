// What a question's wording may need to know of a node.
import { oncePer } from "../../../libs/collections.ts";
import { yearIn } from "../../../libs/english/wording/titles.ts";
import type { Node } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import type { Graph } from "../graph/graph.ts";
import { literalMessage } from "../graph/messages.ts";

const ENDINGS = /^((date|place|cause|manner) of (death|burial)|death (date|place)|died\b.*|dissolved\b.*)$/;

const RELEASES = /^(publication date|release date|date of first performance)$/i;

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
  if (endingsOf(graph).some((relation) => graph.countFrom(place, relation) > 0)) return true;
  return /\(.*\d ?[-–] ?(c\. )?\d{3,4}\)|^(former|defunct|ancient)\b/.test(graph.node(place).description);
}

interface Traits {
  types: string[];
  year: number;
  ended: boolean;
}

/** Each node's traits are worked out once. Entities of the same types share one list of their labels. */
const traitsOf = oncePer((graph: Graph) => {
  const labelsOf = oncePer((types: readonly string[]) => types.map((type) => graph.typeLabel(type)));
  const known = new Array<Traits | undefined>(graph.content.nodes.length);
  return (place: number): Traits => {
    known[place] ??= {
      types: labelsOf(graph.node(place).types),
      year: yearOf(graph, place),
      ended: hasEnded(graph, place),
    };
    return known[place];
  };
});

/** `ended` is false unless `withEnded`. */
export function nodeMessage(graph: Graph, place: number, withEnded: boolean): Node {
  const { id, label, description, aliases, literal } = graph.node(place);
  const { types, year, ended } = traitsOf(graph)(place);
  return {
    $typeName: "halluhunter.kg.v1.Node",
    ...{ id, label, description, types, year },
    // Nobody changes a message's lists, so they need no copy.
    aliases: aliases as string[],
    literal: literal && literalMessage(literal),
    ended: withEnded && ended,
    ...{ hasNamesake: false, obscure: false, qualifiers: [], ownAliases: [], siblings: [] },
  };
}
