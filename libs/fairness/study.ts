// What the rules of fairness may ask about a whole graph. kg supplies it. Nodes, relations and facts go by number.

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

export interface Study {
  graph: {
    content: Record<"subjects" | "predicates", Uint32Array> & {
      relations: readonly { label: string; complete: boolean }[];
    };
    node(node: number): { id: string; types: readonly string[]; literal?: Value | undefined };
    factOf(subject: number, relation: number, object: number): number | undefined;
    factsFrom(subject: number, relation: number): Uint32Array;
    factsWith(relation: number): Uint32Array;
    qualifiersOf(fact: number): { known?: string | undefined };
    shapeOf(relation: number): { severalObjects: number };
  };
  links: Record<"joined" | "nested" | "liesWithin", (a: number, b: number) => boolean> & {
    step(from: number, relation: number, reached: Set<number>, backwards: boolean): void;
    inversesOf(relation: number): readonly number[];
  };
  names: { of(node: number): readonly string[]; namesakesOf(node: number): readonly number[] };
  isTimeless(fact: number): boolean;
  /** An even sample of the facts that have this object and relation. */
  sampleFactsTo(object: number, relation: number, most: number): number[];
}
