// What the rules of fairness may ask about a whole graph. kg supplies it. Nodes, relations and facts go by number.
import type { Curated } from "../english/wording/relations.ts";
import type { Cardinality } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import type { Skip } from "./facts.ts";

export interface Value {
  kind: "date" | "quantity" | "text";
  /** A date as YYYY-MM-DD, cut to its precision (year 0 is 1 BC); a decimal number; or the text. */
  value: string;
  /** For a date: 11 day, 10 month, 9 year, 8 decade, 7 century, 6 millennium. Otherwise 0. */
  precision: number;
  unit: string;
  lower: string;
  upper: string;
}

interface RelationProfile {
  cardinality: Cardinality;
  /** Whether it has one value at a time, so that a dated fact is the only one of its year. */
  oneAtATime: boolean;
  /** Why none of its facts is worth asking. */
  skip: Skip | undefined;
  curated: Curated;
  /** In lower case. */
  label: string;
}

export interface GraphProfile {
  /** Whether its source is a public graph, which lacks values even where it was read whole. */
  isPublic: boolean;
  /** Whether it is part of a general encyclopedia, where one recorded value says little, and namesakes lie outside. */
  isExtract: boolean;
  relations: RelationProfile[];
}

export interface Study {
  graph: {
    content: Record<"subjects" | "predicates" | "objects", Uint32Array> & {
      relations: readonly {
        id: string;
        label: string;
        description: string;
        complete: boolean;
        identifying?: boolean | undefined;
      }[];
    };
    node(node: number): { id: string; label: string; types: readonly string[]; literal?: Value | undefined };
    factOf(subject: number, relation: number, object: number): number | undefined;
    factsFrom(subject: number, relation?: number): Uint32Array;
    firstFrom(subject: number, relation: number): number | undefined;
    countFrom(subject: number, relation: number): number;
    countTo(object: number, relation: number): number;
    factsWith(relation: number): Uint32Array;
    qualifiersOf(fact: number): { known?: string | undefined };
    shapeOf(relation: number): { severalObjects: number };
  };
  links: Record<"joined" | "nested" | "liesWithin", (a: number, b: number) => boolean> & {
    step(from: number, relation: number, reached: Set<number>, backwards: boolean, most: number): void;
    inversesOf(relation: number): readonly number[];
    /** Whether the relation goes from a place to one that contains it. */
    leadsOutwards(relation: number): boolean;
  };
  names: { of(node: number): readonly string[]; namesakesOf(node: number): readonly number[] };
  profile: GraphProfile;
  /** Whether the label of one of the node's types, in lower case, matches. */
  hasType(node: number, pattern: RegExp): boolean;
  /** The objects that subjects with a like description usually have: Ireland, for an "Irish poet". */
  describedObjects(subject: number, relation: number): number[];
  isTimeless(fact: number): boolean;
  /** An even sample of the facts that have this object and relation. */
  sampleFactsTo(object: number, relation: number, most: number): number[];
}
