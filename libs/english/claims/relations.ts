// Words that speak of the same relation, so that "costs" answers a question on a price.
import { stemmer } from "stemmer";

const RELATIONS = `
  price cost retail sell pay priced fee msrp charge bill
  weight weigh heavy mass
  warranty guarantee cover coverage
  life last run runtime playback playtime
  height tall high elevation altitude
  width wide
  depth deep
  area drain
  population inhabitant resident people
  capacity hold seat accommodate
  colour color shade finish
  family range line lineup series category collection type kind
  born birth birthplace native
  died death die
  founded established founder inception formed
  released launched release debuted premiered published introduced
  headquarters headquartered based located address office
  shipping delivery ship deliver arrive
  user member
  author wrote written writer
  director directed
  spouse married wife husband
  ceo executive boss
  begin began start started commence
  end ended finish close closes terminate
  allow permit welcome accept
  employ employee headcount staff workforce
  fly flight`;

const CONCEPTS = new Map(
  RELATIONS.trim()
    .split("\n")
    .map((line) => line.trim().split(" ").map(stemmer))
    .flatMap((stems) => stems.map((stem) => [stem, stems[0]!] as const)),
);

/** One stem for all the words of a relation. Any other stem stands for itself. */
export const conceptOf = (stem: string): string => CONCEPTS.get(stem) ?? stem;
