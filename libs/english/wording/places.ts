// "Where was she born?" has many true answers, from a hospital to a continent. A fair question names the one it wants.
import type { Node } from "../../proto/halluhunter/kg/v1/chain_pb.ts";

/** Most people would name the city that it is part of. */
export const PART_OF_CITY =
  /\b(borough|neighbou?rhood|quarter|arrondissement|ward|suburb|district|locality|ortsteil)\b(?! (capital|town|seat))/i;

export const SETTLEMENT = /\b(city|town|village|municipality|commune|comune)\b/;

const LEVELS: [words: string, types: RegExp][] = [
  ["city", /^(big city|city with .*|capital( city)?)$/],
  ["country", /^(sovereign state|country)$/],
  ["city or town", SETTLEMENT],
];

export const isPartOfCity = ({ types }: Node): boolean => types.some((type) => PART_OF_CITY.test(type));

/** Such as "city", for "In which city". Nothing if no plain word tells the place from those around and within it. */
export const placeLevel = (place: Node): string | undefined =>
  isPartOfCity(place) ? undefined : LEVELS.find(([, pattern]) => place.types.some((type) => pattern.test(type)))?.[0];
