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

/** Shops' words for a product's attributes. They matter where no question names the attribute. */
const SHOP_RELATIONS = `
  screen display monitor panel
  rating rated star score review
  stock inventory available availability left remaining
  storage ssd disk space
  ram memory
  power wattage watt motor output horsepower
  capacity volume hold tank
  person people passenger seat seater seating sleep accommodate user member
  length long
  battery life last runtime playback playtime play listening
  charging charge recharge
  mp megapixel
  connector port connection plug
  contract term commitment
  calorie kcal cal energy
  origin made manufactured country sourced grown
  material fabric frame built
  brand manufacturer maker vendor
  monthly month mo
  annual annually yearly year yr
  sale discounted promo
  brightness bright
  noise loud quiet
  cancelling cancellation canceling
  wireless wirelessly
  city town urban
  highway hwy motorway
  minute min
  speed fast`;

/** Each stem of a line, with the line's first. */
const byFirstWord = (lines: string): Map<string, string> =>
  new Map(
    lines
      .trim()
      .split("\n")
      .map((line) => line.trim().split(" ").map(stemmer))
      .flatMap((stems) => stems.map((stem) => [stem, stems[0]!] as const)),
  );

const [CONCEPTS, SHOP_CONCEPTS] = [byFirstWord(RELATIONS), byFirstWord(SHOP_RELATIONS)];

/** One stem for all the words of a relation. Any other stem stands for itself. */
export const conceptOf = (stem: string): string => CONCEPTS.get(stem) ?? stem;

export const shopConceptOf = (stem: string): string =>
  SHOP_CONCEPTS.get(stem) ?? SHOP_CONCEPTS.get(conceptOf(stem)) ?? conceptOf(stem);
