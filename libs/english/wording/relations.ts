// What is known of the commonest Wikidata relations, by label, so that it serves any graph that uses the same names.
import { foldName } from "../../text/names.ts";

export interface Curated {
  /** The relation as the rules should read it: "was born in", "plays the", "the director". */
  reads?: string;
  /** Whole templates, as a user would write them. {a object} puts an article before the name. */
  yesNo?: string;
  object?: string;
  subject?: string;
  phrase?: string;
  /** The phrase for a step whose object is known to be a city. */
  cityPhrase?: string;
  /** "many": one recorded value is seldom all. "successive": one at a time, and others before and after. */
  values?: "many" | "successive" | undefined;
  /** It can stop being true, so without a date it is asked in the past tense. */
  changes?: true;
  /** Most of its true values are not recorded, so nothing else can be called false. */
  unrecorded?: true;
  /** It has one present value. Several recorded ones, or one that has ended, are of other times. */
  present?: true;
  /** Of several recorded values, some hold only on a technicality: France is in Africa. */
  mainly?: true;
  /** Its object is a category, from which no chain goes on: "the country of the religion of X" asks nothing. */
  category?: true;
  /** Types of subject of which it is recorded at times, but asks nothing clear: where a singer was formed. */
  notOf?: RegExp;
  /** An object has one subject. */
  identifying?: true;
  /** It is about the database, or no question about it has a clear answer. */
  excluded?: true;
}

const STATE_OR_RELIGION = /^(sovereign state|(historical )?country)$|religion$/;

const many = { values: "many" } as const;
const open = { values: "many", unrecorded: true } as const;
const successive = { values: "successive", changes: true } as const;
const changes = { changes: true } as const;

/** Labels that mean the same are joined by "|". */
export const CURATED: Record<string, Curated> = {
  // People
  "place of birth|birth place": {
    reads: "was born in",
    object: "Where was {subject} born?",
    phrase: "the birthplace of {subject}",
  },
  "place of death|death place": {
    reads: "died in",
    object: "Where did {subject} die?",
    phrase: "the place of death of {subject}",
  },
  "place of burial": {
    reads: "was buried in",
    object: "Where was {subject} buried?",
    phrase: "the burial place of {subject}",
  },
  "date of birth|birth date": { reads: "was born in" },
  "date of death|death date": { reads: "died in" },
  "cause of death": {
    reads: "died of",
    object: "What did {subject} die of?",
    phrase: "the cause of death of {subject}",
    category: true,
  },
  "country of citizenship": { reads: "is a citizen of", phrase: "the country of citizenship of {subject}" },
  occupation: {
    ...many,
    yesNo: "{Is} {subject} {a object}?",
    object: "What {is} one of the occupations of {subject}?",
    subject: "{Who} {is} {a object}?",
  },
  "educated at": { ...many, reads: "was educated at", object: "Where was {subject} educated?" },
  employer: { ...many, reads: "worked for" },
  spouse: { ...changes, reads: "was married to", phrase: "the spouse of {subject}" },
  "unmarried partner": { ...open, ...changes },
  "child|sibling|doctoral student|student|relative": many,
  "religion|religion or worldview": { reads: "the religion", category: true },
  "ethnic group": {
    yesNo: "{Does} {subject} belong to the ethnic group {object}?",
    object: "Which ethnic group {does} {subject} belong to?",
    unrecorded: true,
    category: true,
  },
  "languages spoken, written or signed|languages spoken, written, or signed": {
    ...open,
    reads: "speaks or writes",
    yesNo: "{Does} {subject} speak or write {object}?",
    object: "Which language {does} {subject} speak or write?",
    subject: "{Who} {has} a command of {object}?",
  },
  instrument: {
    ...open,
    reads: "the musical instrument",
    yesNo: "{Is} the {object} one of the instruments of {subject}?",
    subject: "{Who} {has} the {object} among their instruments?",
  },
  "member of political party": { ...changes, reads: "is a member of political party" },
  "member of sports team": { ...many, ...changes, reads: "is a member of team" },
  "position held": {
    ...many,
    reads: "the office",
    yesNo: "Has {subject} held the position of {object}?",
    object: "Which position has {subject} held?",
    subject: "{Who} has held the position of {object}?",
  },
  "award received": {
    ...open,
    reads: "won",
    object: "Which award did {subject} receive?",
    yesNo: "Did {subject} receive {object}?",
  },
  "nominated for": { ...open, reads: "was nominated for" },
  "influenced by": open,
  "notable work|notable works": { ...open, reads: "the notable work" },
  residence: { ...open, reads: "lived in" },
  "work location": { ...open, reads: "worked in" },
  "field of work": { ...open, reads: "works in the field of" },
  "medical condition": {
    ...open,
    yesNo: "Did {subject} have {object}?",
    object: "Which medical condition did {subject} have?",
    subject: "{Who} had {object}?",
  },
  movement: { ...open, reads: "is associated with movement" },
  "participant in": { ...open, reads: "took part in" },
  victory: { ...open, reads: "won" },
  conflict: { ...open, reads: "took part in" },
  "country for sport": {
    ...changes,
    reads: "the sporting nation",
    yesNo: "Did {subject} represent {object} in sport?",
    object: "Which country did {subject} represent in sport?",
    subject: "{Who} represented {object} in sport?",
  },
  "record label": { ...many, reads: "the record label", ...changes },
  "work period (start)": { reads: "debuted in" },
  "number of children": changes,

  // Places
  country: {
    reads: "is in",
    object: "In which country {is} {subject}?",
    phrase: "the country of {subject}",
    present: true,
    notOf: STATE_OR_RELIGION,
  },
  continent: {
    reads: "is in",
    object: "In which continent {is} {subject}?",
    phrase: "the continent of {subject}",
    mainly: true,
  },
  capital: { identifying: true },
  "capital of": { ...many, ...changes, reads: "is the capital of" },
  "located in the administrative territorial entity": {
    reads: "is located in",
    object: "Which administrative area is {subject} directly part of?",
    phrase: "the parent administrative area of {subject}",
    values: "many",
  },
  "located in or next to body of water": { ...many, reads: "is located in or next to body of water" },
  "located in time zone": many,
  "shares border with": many,
  "twinned administrative body": { ...open, reads: "is twinned with" },
  "diplomatic relation": { ...open, reads: "has diplomatic relations with" },
  "head of state|head of government|chairperson|chief executive officer|head coach|officeholder|director / manager|league|operator":
    successive,
  "owned by": { ...changes, phrase: "the owner of {subject}" },
  replaces: { ...many, ...changes, phrase: "the predecessor of {subject}" },
  "replaced by": { phrase: "the successor of {subject}" },
  "parent organization": changes,
  location: { reads: "the location" },
  "headquarters location": {
    reads: "is headquartered in",
    object: "Where {is} {subject} headquartered?",
    phrase: "the headquarters location of {subject}",
    cityPhrase: "the headquarters city of {subject}",
    notOf: STATE_OR_RELIGION,
  },
  "location of formation": {
    reads: "was formed in",
    object: "Where was {subject} formed?",
    phrase: "the place of formation of {subject}",
    notOf: /^human$/,
  },
  "elevation above sea level": { reads: "the elevation" },
  "population|human development index|social media followers|life expectancy|total fertility rate|employees|students count|count of students|patronage|visitors per year|total revenue|net profit|operating income|total assets|market capitalization|member count|number of households|number of speakers|number of subscribers|unemployment rate|nominal gdp|male population|female population|number of out-of-school children|bti governance index|bti status index":
    successive,

  // Works and organizations
  "cast member": { ...open, reads: "the cast member" },
  "voice actor|characters|main subject|depicts|significant person|significant event|participant|filming location|narrative location":
    open,
  "producer|executive producer|screenwriter|production company|distributed by|original broadcaster|participating team|signatory|ratified by|platform|has part|has part(s)|part of|connects with|official language|terminus|airline hub|stock exchange|archives at|territory claimed by":
    many,
  genre: many,
  "country of origin": { reads: "the country of origin" },
  "founded by": { ...many, phrase: "the founder of {subject}" },
  "member of|practiced by": many,
  "emergency telephone number|located in/on physical feature": open,
  "named after": {
    ...many,
    reads: "is named after",
    object: "After whom or what {is} {subject} named?",
    phrase: "the namesake of {subject}",
  },
  "original language of film or tv show": { reads: "the original language" },
  "language of work or name": { reads: "the language" },
  "has works in the collection": { ...open, reads: "has works in the collection of" },
  "present in work": { ...open, reads: "appears in" },
  "applies to jurisdiction": { reads: "applies to jurisdiction" },
  "sports season of league or competition": { reads: "is a season of" },
  "part of the series": { reads: "is part of series" },
  "after a work by": { reads: "is based on a work by" },
  "general classification of race participants": { ...open, reads: "the classified finisher", ...changes },
  winner: changes,
  relegated: {
    ...many,
    yesNo: "Was {object} relegated in {subject}?",
    object: "Which team was relegated in {subject}?",
    subject: "In which season was {object} relegated?",
    reads: "the relegated team",
  },
  promoted: {
    ...many,
    yesNo: "Was {object} promoted in {subject}?",
    object: "Which team was promoted in {subject}?",
    subject: "In which season was {object} promoted?",
    reads: "the promoted team",
  },
  follows: { reads: "comes directly after", identifying: true, phrase: "the predecessor of {subject}" },
  "followed by": { reads: "comes directly before", identifying: true, phrase: "the successor of {subject}" },
  inception: { reads: "was founded or created in" },
  "publication date": { reads: "was published or released in" },
  "dissolved, abolished or demolished date|dissolved, abolished or demolished": {
    reads: "was dissolved, abolished or demolished in",
  },
  "date of official opening": { reads: "was officially opened in" },
  "date of official closure": { reads: "was officially closed in" },
  "point in time": { reads: "occurred in" },
  "floors above ground": { reads: "the number of above-ground floors" },
  "start time": { reads: "the start date" },
  "end time": { reads: "the end date" },
  "instance of": { ...open, reads: "is a" },
  "subclass of": { ...open, reads: "is a kind of" },

  // Not facts about the world, or ranked lists whose order a triple loses
  "different from|said to be the same as|described by source|points classification|mountains classification|young rider classification|teams classification by time|best sprinter classification|given name|family name|title|native label|name in native language|ipa transcription|facet of|time period":
    { excluded: true },
};

/** Wikimedia's own housekeeping. */
const HOUSEKEEPING =
  /\b(commons|wiki\w+|sandbox|property constraint)\b|^category (for|of|combines)\b|^topic's main|^has list$/i;

const byLabel = new Map(
  Object.entries(CURATED).flatMap(([labels, entry]) =>
    labels.split("|").map((label) => [foldName(label), entry] as const),
  ),
);

export const curatedFor = (label: string): Curated =>
  HOUSEKEEPING.test(label) ? { excluded: true } : (byLabel.get(foldName(label)) ?? {});

/** Enough facts to believe a graph in which no subject has two values. */
const FACTS_TO_OVERRULE = 10;

/** Whether the graph contradicts `values`: a user's "employer" may have one value each, whatever Wikidata's has. */
export const isOverruled = (
  { values, unrecorded }: Curated,
  graph: { severalObjects: number; facts: number },
): boolean => values === "many" && !unrecorded && graph.severalObjects === 0 && graph.facts >= FACTS_TO_OVERRULE;

/** With more subjects than this having several values, a relation is many-valued: it reads "a child of", and may lack some. */
export const OFTEN_SEVERAL = 0.1;
