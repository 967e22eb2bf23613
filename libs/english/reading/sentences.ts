const BOUNDARY =
  /(?<=[.!?]["”’)]?)(?<!\b(?:e\.g|i\.e|vs|approx|incl|excl|max|min|Mrs?|Ms|Dr|St|Inc|Ltd|Co|U\.[SK]|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.)(?!(?<=\bNo\.) \d|(?<=[ap]\.m\.) [A-Z]{2}) +(?=["“(]?[\p{Lu}\d$€£])|\n/u;

export const sentencesOf = (text: string): string[] => text.split(BOUNDARY).filter(Boolean);
