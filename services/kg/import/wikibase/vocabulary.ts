export const WD = "http://www.wikidata.org/entity/";
export const PROP = "http://www.wikidata.org/prop/";
export const WIKIBASE = "http://wikiba.se/ontology#";

export const INSTANCE_OF = "P31";
export const JULIAN = "Q1985786";
/** The qualifiers that say when a statement holds. */
export const PERIOD_PARTS: Record<string, "start" | "end" | "time" | undefined> = {
  P580: "start",
  P582: "end",
  P585: "time",
};

/** The datatypes whose values can be asked about, as RDF names them. */
export const ASKED_TYPES = ["WikibaseItem", "Time", "Quantity", "Monolingualtext", "String"];

const ids = (text: string): Set<string> => new Set(text.split(/\s+/));

/** Properties about Wikimedia's own pages: categories, templates, portals, lists, projects and editing aids. */
export const HOUSEKEEPING =
  ids(`P301 P360 P373 P910 P935 P971 P1151 P1204 P1343 P1423 P1424 P1464 P1465 P1472 P1612 P1687
  P1740 P1753 P1754 P1791 P1792 P1889 P2033 P2354 P2517 P2559 P2959 P3709 P3713 P3722 P3734 P3876 P3921 P4195 P4224
  P4329 P5008 P5125 P5996 P6104 P6112 P6186 P6365 P7084 P7561 P7782 P7867 P8464 P8596 P8933 P8989 P9926 P10280`);

/** Categories, disambiguation pages, templates, lists, portals and project pages. */
export const WIKIMEDIA_PAGES = ids("Q4167836 Q4167410 Q11266439 Q13406463 Q4663903 Q14204246");

/** Common units, since an entity's JSON names no other entity. The unit "1" is no unit. */
export const UNITS: Record<string, string | undefined> = {
  ...{ Q199: "", Q11573: "metre", Q174728: "centimetre", Q174789: "millimetre", Q828224: "kilometre", Q3710: "foot" },
  ...{ Q218593: "inch", Q253276: "mile", Q712226: "square kilometre", Q25343: "square metre", Q35852: "hectare" },
  ...{ Q11570: "kilogram", Q41803: "gram", Q100995: "pound", Q11574: "second", Q7727: "minute", Q25235: "hour" },
  ...{ Q573: "day", Q577: "year", Q24564698: "years old", Q11229: "percent", Q25267: "degree Celsius" },
  ...{ Q4917: "United States dollar", Q4916: "euro", Q25224: "pound sterling" },
};
