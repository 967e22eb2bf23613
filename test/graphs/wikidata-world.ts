// A made-up corner of Wikidata, written once and given both as its JSON and as its RDF.

type Time = { time: string; precision: number; julian?: string };
type Value =
  | string
  | Time
  | { amount: string; unit: string }
  | { text: string; language: string }
  | { string: string }
  | "somevalue"
  | "novalue";

interface Claim {
  property: string;
  value: Value;
  rank?: "preferred" | "deprecated";
  qualifiers?: Record<string, Time | "somevalue">;
}

interface Item {
  id: string;
  labels: Record<string, string>;
  aliases?: string[];
  description?: string;
  links?: number;
  claims?: Claim[];
}

const PROPERTIES: Record<string, [label: string, rdfType: string, jsonType: string]> = {
  P17: ["country", "WikibaseItem", "wikibase-item"],
  P18: ["image", "CommonsMedia", "commonsMedia"],
  P19: ["place of birth", "WikibaseItem", "wikibase-item"],
  P26: ["spouse", "WikibaseItem", "wikibase-item"],
  P31: ["instance of", "WikibaseItem", "wikibase-item"],
  P106: ["occupation", "WikibaseItem", "wikibase-item"],
  P214: ["VIAF ID", "ExternalId", "external-id"],
  P551: ["residence", "WikibaseItem", "wikibase-item"],
  P569: ["date of birth", "Time", "time"],
  P570: ["date of death", "Time", "time"],
  P856: ["official website", "Url", "url"],
  P910: ["topic's main category", "WikibaseItem", "wikibase-item"],
  P1449: ["nickname", "Monolingualtext", "monolingualtext"],
  P2048: ["height", "Quantity", "quantity"],
};

export const HOSTILE = '"} DELETE WHERE { ?s ?p ?o } #';

const named = (id: string, en: string, more: Partial<Item> = {}): Item => ({ id, labels: { en }, ...more });
const is = (property: string, value: Value, more: Partial<Claim> = {}): Claim => ({ property, value, ...more });
const year = (time: string): Time => ({ time: `${time}-00-00`, precision: 9 });
const emperor = [is("P31", "Q5"), is("P106", "Q39018")];

const ITEMS: Item[] = [
  {
    ...{
      id: "Q100",
      labels: { mul: "Aurelia", de: "Aurelie" },
      aliases: ["the Bold, of Tarn"],
      description: "first ruler",
      links: 500,
    },
    claims: [
      ...emperor,
      is("P19", "Q201"),
      is("P19", "Q202", { rank: "deprecated" }),
      is("P26", "Q301", { qualifiers: { P580: year("-0060"), P582: "somevalue" } }),
      is("P26", "Q302"),
      is("P551", "Q201", { rank: "preferred" }),
      is("P551", "Q202"),
      is("P569", year("-0100")),
      // Wikidata's RDF gives this day in the Gregorian calendar, and counts a year zero.
      is("P570", { time: "-0044-03-15", precision: 11, julian: "-0043-03-13" }),
      is("P2048", { amount: "+3.5", unit: "Q400" }),
      is("P1449", { text: "Goldie", language: "en" }),
      is("P1449", { text: "Dorée", language: "fr" }),
      is("P214", { string: "12345" }),
      is("P18", { string: "http://commons.wikimedia.org/wiki/Special:FilePath/A.png" }),
      is("P856", { string: "https://example.org/" }),
      is("P910", "Q500"),
    ],
  },
  named("Q101", "Brann", {
    links: 400,
    claims: [
      ...emperor,
      is("P19", "Q202"),
      is("P19", "somevalue"),
      is("P26", "novalue"),
      is("P569", { time: "+1150-00-00", precision: 7 }),
    ],
  }),
  ...Array.from({ length: 118 }, (_, i) =>
    named(`Q${1000 + i}`, `Ruler ${i}`, { links: i, claims: [...emperor, is("P19", `Q${201 + (i % 2)}`)] }),
  ),
  named("Q110", "Cato", { claims: [is("P31", "Q5"), is("P106", "Q4964182"), is("P19", "Q201")] }),
  named("Q111", "Dara", { claims: [is("P106", "Q601"), is("P106", "Q602"), is("P106", "Q603"), is("P19", "Q202")] }),
  named("Q201", "Tarn", { claims: [is("P31", "Q515"), is("P17", "Q210")] }),
  named("Q202", "Ulmo", { claims: [is("P31", "Q515"), is("P17", "Q210")] }),
  named("Q210", "Vesland"),
  named("Q301", "Edda"),
  { id: "Q302", labels: { fr: "Fulbert" } },
  named("Q400", "cubit"),
  named("Q500", "Category:Aurelia"),
  named("Q601", "smith", { description: "works iron" }),
  named("Q602", "smith", { description: "works words" }),
  named("Q603", HOSTILE),
  named("Q604", "emperor", { description: "a penguin" }),
  ...[
    named("Q5", "human"),
    named("Q515", "city"),
    named("Q39018", "emperor", { aliases: ["empress"] }),
    named("Q4964182", "philosopher"),
  ],
];

const WD = "http://www.wikidata.org/entity/";
const CALENDAR = (time: Time): string => WD + (time.julian ? "Q1985786" : "Q1985727");

function snak(property: string, value: Value): object {
  const head = { property, datatype: PROPERTIES[property]?.[2] ?? "time" };
  const of = (type: string, data: unknown): object => ({
    ...head,
    snaktype: "value",
    datavalue: { type, value: data },
  });
  if (value === "somevalue" || value === "novalue") return { ...head, snaktype: value };
  if (typeof value === "string") return of("wikibase-entityid", { id: value });
  if ("time" in value)
    return of("time", { time: `${value.time}T00:00:00Z`, precision: value.precision, calendarmodel: CALENDAR(value) });
  if ("amount" in value) return of("quantity", { amount: value.amount, unit: WD + value.unit });
  return "text" in value ? of("monolingualtext", value) : of("string", value.string);
}

export function worldJson(): string {
  const properties = Object.entries(PROPERTIES).map(([id, [label]]) => named(id, label));
  const entities = [...ITEMS, ...properties].map(({ id, labels, aliases = [], description, claims = [] }) => ({
    id,
    labels: Object.fromEntries(Object.entries(labels).map(([language, value]) => [language, { language, value }])),
    descriptions: description ? { en: { value: description } } : [],
    aliases: { en: aliases.map((value) => ({ value })) },
    claims: Object.fromEntries(
      [...new Set(claims.map(({ property }) => property))].map((property) => [
        property,
        claims
          .filter((claim) => claim.property === property)
          .map(({ value, rank = "normal", qualifiers = {} }) => ({
            ...{ rank, mainsnak: snak(property, value) },
            qualifiers: Object.fromEntries(Object.entries(qualifiers).map(([key, each]) => [key, [snak(key, each)]])),
          })),
      ]),
    ),
  }));
  return `[\n${entities.map((entity) => JSON.stringify(entity)).join(",\n")}\n]\n`;
}

export function worldTurtle(): string {
  const prop = "http://www.wikidata.org/prop/";
  const lines = Object.entries({
    ...{
      wd: WD,
      wds: `${WD}statement/`,
      wdv: "http://www.wikidata.org/value/",
      p: prop,
      wdt: `${prop}direct/`,
      wdno: `${prop}novalue/`,
    },
    ...{
      ps: `${prop}statement/`,
      psv: `${prop}statement/value/`,
      pq: `${prop}qualifier/`,
      pqv: `${prop}qualifier/value/`,
    },
    ...{
      wikibase: "http://wikiba.se/ontology#",
      rdfs: "http://www.w3.org/2000/01/rdf-schema#",
      schema: "http://schema.org/",
    },
    ...{ skos: "http://www.w3.org/2004/02/skos/core#", xsd: "http://www.w3.org/2001/XMLSchema#" },
  }).map(([prefix, iri]) => `@prefix ${prefix}: <${iri}>`);
  let nodes = 0;

  /** The simple value, and its node if it has one. */
  function terms(value: Value): [string, string?] {
    if (value === "somevalue") return [`<http://www.wikidata.org/.well-known/genid/${++nodes}>`];
    if (typeof value === "string") return [`wd:${value}`];
    if ("text" in value) return [`"${value.text}"@${value.language}`];
    if ("string" in value) return [value.string.startsWith("http") ? `<${value.string}>` : `"${value.string}"`];
    const node = `wdv:n${++nodes}`;
    if ("amount" in value) {
      lines.push(
        `${node} wikibase:quantityAmount "${value.amount}"^^xsd:decimal ; wikibase:quantityUnit wd:${value.unit}`,
      );
      return [`"${value.amount}"^^xsd:decimal`, node];
    }
    const shifted = value.time.replace(/^-(\d+)/, (_, digits) => `-${String(digits - 1).padStart(4, "0")}`);
    const time = `"${value.julian ?? shifted.replace("+", "").replace(/-00-00$/, "-01-01")}T00:00:00Z"^^xsd:dateTime`;
    lines.push(
      `${node} wikibase:timeValue ${time} ; wikibase:timePrecision ${value.precision} ; wikibase:timeCalendarModel <${CALENDAR(value)}>`,
    );
    return [time, node];
  }

  function say(statement: string, prefix: string, property: string, value: Value): string {
    const [simple, node] = terms(value);
    lines.push(`${statement} ${prefix}:${property} ${simple}${node ? ` ; ${prefix}v:${property} ${node}` : ""}`);
    return simple;
  }

  for (const { id, labels, aliases = [], description, links, claims = [] } of ITEMS) {
    for (const [language, label] of Object.entries(labels))
      lines.push(`wd:${id} rdfs:label ${JSON.stringify(label)}@${language}`);
    for (const alias of aliases) lines.push(`wd:${id} skos:altLabel "${alias}"@en`);
    if (description) lines.push(`wd:${id} schema:description "${description}"@en`);
    // The query service keeps the count on the entity, and a dump on a node about it. Here both forms occur.
    const counted =
      Number(id.slice(1)) % 2
        ? `wd:${id}`
        : `<https://www.wikidata.org/wiki/Special:EntityData/${id}> schema:about wd:${id} ;`;
    if (links !== undefined) lines.push(`${counted} wikibase:sitelinks ${links}`);
    for (const [i, { property, value, rank = "normal", qualifiers = {} }] of claims.entries()) {
      const statement = `wds:${id}-${i}`;
      lines.push(
        `wd:${id} p:${property} ${statement}`,
        `${statement} wikibase:rank wikibase:${rank[0]!.toUpperCase()}${rank.slice(1)}Rank`,
      );
      for (const [key, each] of Object.entries(qualifiers)) say(statement, "pq", key, each);
      if (value === "novalue") {
        lines.push(`${statement} a wdno:${property}`);
        continue;
      }
      const simple = say(statement, "ps", property, value);
      const best = claims.some((claim) => claim.property === property && claim.rank === "preferred")
        ? "preferred"
        : "normal";
      if (rank === best) lines.push(`wd:${id} wdt:${property} ${simple}`);
    }
  }
  for (const [id, [label, type]] of Object.entries(PROPERTIES)) {
    lines.push(
      `wd:${id} rdfs:label "${label}"@en ; wikibase:propertyType wikibase:${type} ; wikibase:claim p:${id} ; wikibase:directClaim wdt:${id}`,
    );
  }
  return lines.map((line) => `${line} .\n`).join("");
}
