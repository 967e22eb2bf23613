// What the judge knows about English words, apart from any graph.
import nlp from "compromise/two";

const set = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Tags for names that the library's lexicon lacks. */
const MORE_TAGS = { "northern ireland": "Region" };

const LEXICON = new Map(
  Object.entries({
    ...(nlp.model() as { one: { lexicon: Record<string, string | string[]> } }).one.lexicon,
    ...MORE_TAGS,
  }),
);

const tagged = (word: string, tag: RegExp): boolean => tag.test(String(LEXICON.get(word) ?? ""));

export const isKnown = (word: string): boolean => LEXICON.has(word);
export const isGivenName = (word: string): boolean => tagged(word, /MaleName|FemaleName|FirstName/);
export const isCountry = (name: string): boolean => tagged(name, /Country/);
export const isNationality = (word: string): boolean => tagged(word, /Demonym/);
export const isCity = (name: string): boolean => tagged(name, /City/);
export const isLand = (name: string): boolean => tagged(name, /Country|Region/);
export const isPlace = (name: string): boolean => isLand(name) || isCity(name);
export const isCommonWord = (word: string): boolean =>
  FUNCTION_WORDS.has(word) ||
  (isKnown(word) && !tagged(word, /Name|Person|Country|Region|City|Place|Demonym|Organization|Team/));

/** They name nothing. */
export const FUNCTION_WORDS = set(`a an the of in on at to by for from with as into onto and or but so if than then
  is are was were be been being am has have had do does did can could may might will would shall should must
  it its he she they we us you i me him her them his their our my your this that these those there here
  who whom whose what which when where why how also very just about
  near outside inside within during around throughout
  de del della der den di da du la le el al van von bin ibn`);

/** What a reply says around its answer. */
export const FRAMING = set(`answer correct right think believe guess say sure certainly definitely probably likely maybe
  perhaps possibly either actually indeed course well yes called named known located situated name im id thats`);

/** A name is whole without them. */
export const TITLES =
  set(`sir dame lord lady mr mrs ms miss dr doctor professor prof president king queen prince princess
  emperor empress pope general captain senator governor justice judge chief minister prime reverend rev sri shri jr sr
  inc ltd limited llc plc co corp gmbh`);

/** They say what kind of thing is named, and not which. */
export const KINDS =
  set(`river lake ocean sea gulf bay strait mount mountain range valley desert island isle peninsula fall
  coast city town village county state province district region territory republic kingdom empire dynasty federation
  commonwealth university college school institute academy company corporation group record studio party church
  cathedral temple palace castle tower bridge station airport stadium park museum hotel building street road avenue
  language music film movie novel series band club fc team award prize people era period age`);

/** They set one name apart from its twin. */
export const CONTRASTS = set(`north south east west northern southern eastern western northeast northwest southeast
  southwest central upper lower new old equatorial inner outer left right greater lesser major minor elder younger
  non anti vice democratic`);

/** Endings of a word that makes a chemical compound of the word before it: carbon is not carbon dioxide. */
export const COMPOUND_ENDINGS = ["ide", "ate", "ite", "acid"];

const ABBREVIATIONS: Record<string, string> = {
  st: "saint",
  mt: "mount",
  ft: "fort",
  rd: "road",
  ave: "avenue",
  blvd: "boulevard",
  univ: "university",
  dept: "department",
  ltd: "limited",
  junior: "jr",
  senior: "sr",
};

export const spelledOut = (word: string): string => (Object.hasOwn(ABBREVIATIONS, word) ? ABBREVIATIONS[word]! : word);

/** Familiar names that are not simply the start of the formal one. */
const NICKNAMES = `william bill billy,robert bob bobby,richard dick rick,james jim jimmy jamie,john jack johnny,
  edward ted eddie,theodore ted teddy,joseph joe,michael mike,thomas tom tommy,anthony tony,charles charlie chuck,
  henry harry hank,andrew andy,david dave,stephen steve,nicholas nick,lawrence larry,margaret maggie peggy,
  elizabeth liz beth betty,katherine catherine kate katie kathy,susan sue,bernard bernie`
  .split(",")
  .map(set);

export const sameGivenName = (a: string, b: string): boolean =>
  a.startsWith(b) || b.startsWith(a) || NICKNAMES.some((names) => names.has(a) && names.has(b));
