import { createRequire } from "node:module";
import { continents, countries, type ICountry, type TCountryCode } from "countries-list";
import type { Country } from "world-countries";
import { type Entity, entity, type Fact, facts, type Relation, unaccented } from "./graph.ts";

const worldCountries: Country[] = createRequire(import.meta.url)("world-countries");
const MEMBERS = worldCountries.filter((country) => country.unMember);

const relation = (label: string, description: string, flags: Partial<Relation> = {}): Relation => ({
  label,
  description,
  complete: true,
  identifying: false,
  ...flags,
});
const CAPITAL = relation("capital", "official capital city", { identifying: true });
const CONTINENT = relation("continent", "continent that the whole country belongs to");
const BORDER = relation("shares a land border with", "neighbouring country by land");
const CURRENCY = relation("ISO 4217 currency code", "three-letter code of the country's currency");
const PHONE = relation("international calling code", "telephone country code");
// Many countries also have domains in their own scripts.
const DOMAIN = relation("country-code top-level domain", "two-letter internet domain", {
  complete: false,
  identifying: true,
});

const codes = (list: string): Set<string> => new Set(list.split(" "));

/** The countries left out of each relation, because a correct answer could differ from the source packages. */
const LEFT_OUT = new Map<Relation, Set<string>>([
  // Disputed, divided between cities, moving, or not official.
  [CAPITAL, codes("BI BJ BO CI EG GQ ID IL LK MY NR SD SZ YE ZA")],
  // On a boundary between continents, or with territory beyond it.
  [CONTINENT, codes("AM AU CL CO CY ES FR GB GR ID IT NL NO PA PG PT TL TT US VE YE")],
  // Borders that are disputed, overseas, on an islet or a causeway, or nearly a point; Sri Lanka's entry is wrong.
  [BORDER, codes("AF BH CA CY DK FR GB IN LK MY NA NL PK RU SA SG SY ZW")],
  // A second currency is in official use.
  [CURRENCY, codes("LR TL VE")],
  // A second code is assigned.
  [PHONE, codes("KZ SM VA")],
  [DOMAIN, codes("GB")],
]);

/** Also a US state, so a question about it has two readings. */
const AMBIGUOUS = "GE";

const LABELS: Record<string, string> = {
  CD: "Democratic Republic of the Congo",
  FM: "Federated States of Micronesia",
  TR: "Turkey",
};

// The packages' own alternative names include colonial and partial ones (Rhodesia, Tanganyika), which are wrong answers.
const ALIASES: Record<string, string[]> = {
  AE: ["UAE", "Emirates"],
  BA: ["Bosnia", "Bosnia-Herzegovina"],
  CD: ["DRC", "Congo-Kinshasa", "Congo"],
  CG: ["Congo-Brazzaville", "Congo"],
  CI: ["Côte d'Ivoire"],
  CN: ["PRC"],
  GB: ["UK", "U.K.", "Britain", "Great Britain"],
  KN: ["St. Kitts and Nevis"],
  KP: ["DPRK"],
  KR: ["Korea"],
  LC: ["St. Lucia"],
  MK: ["Macedonia"],
  MM: ["Burma"],
  NL: ["Holland"],
  SZ: ["Swaziland"],
  US: ["US", "USA", "U.S.", "U.S.A.", "America"],
  VA: ["Vatican", "Holy See"],
  VC: ["St. Vincent and the Grenadines"],
  VN: ["Viet Nam"],
};

/** A capital's names, the usual one first, where the packages' one name is not enough. */
const CAPITAL_NAMES: Record<string, string[]> = {
  AG: ["St. John's", "Saint John's"],
  CH: ["Bern", "Berne"],
  GD: ["St. George's", "Saint George's"],
  IN: ["New Delhi", "Delhi"],
  KI: ["South Tarawa", "Tarawa"],
  KZ: ["Astana", "Nur-Sultan"],
  MM: ["Naypyidaw", "Nay Pyi Taw", "Naypyitaw"],
  MN: ["Ulaanbaatar", "Ulan Bator"],
  PW: ["Ngerulmud", "Melekeok"],
  UA: ["Kyiv", "Kiev"],
  US: ["Washington, D.C.", "Washington DC", "Washington"],
};

const listed = (country: Country): ICountry => countries[country.cca2 as TCountryCode];
const withUnaccented = (names: string[]): string[] => [...names, ...names.map(unaccented)];

function countryEntity(country: Country): Entity {
  const { cca2, name } = country;
  const names = [name.common, name.official, listed(country).name, ...(ALIASES[cca2] ?? [])];
  return entity("country", LABELS[cca2] ?? name.common, "sovereign state", withUnaccented(names));
}

export const cityEntity = (names: string[], country: Entity): Entity =>
  entity("city", names[0]!, `city in ${country.label}`, withUnaccented(names));

/** The members of the United Nations and the Vatican, by two-letter code. */
export const COUNTRIES = new Map(
  MEMBERS.map((country) => {
    const self = countryEntity(country);
    return [
      country.cca2,
      { self, capital: cityEntity(CAPITAL_NAMES[country.cca2] ?? country.capital.slice(0, 1), self) },
    ];
  }),
);

export function countryFacts(): Fact[] {
  return MEMBERS.filter(({ cca2 }) => cca2 !== AMBIGUOUS).flatMap((country) => {
    const { self, capital } = COUNTRIES.get(country.cca2)!;
    const domain = country.tld[0]!;
    return [
      ...facts(self, CAPITAL, capital),
      ...facts(self, CONTINENT, ...continent(country)),
      ...facts(self, BORDER, ...neighbours(country)),
      ...facts(self, CURRENCY, ...currency(country)),
      ...facts(self, PHONE, ...callingCode(country)),
      ...facts(self, DOMAIN, entity("top-level domain", domain, "internet domain", [domain.slice(1)])),
    ].filter((fact) => !LEFT_OUT.get(fact.relation)?.has(country.cca2));
  });
}

function continent(country: Country): Entity[] {
  const { continent: code, continents: several } = listed(country);
  const aliases = code === "OC" ? ["Australia", "Australasia"] : [];
  return several ? [] : [entity("continent", continents[code], "continent", aliases)];
}

/** None if one of them is a territory or a disputed state, since the rest would be a partial list. */
function neighbours({ borders }: Country): Entity[] {
  const members = MEMBERS.filter(({ cca3 }) => borders.includes(cca3));
  return members.length === borders.length ? members.map(({ cca2 }) => COUNTRIES.get(cca2)!.self) : [];
}

/** Only where both packages name the same single currency: they differ where one is out of date. */
function currency(country: Country): string[] {
  const named = Object.keys(country.currencies);
  return named.length === 1 && named[0] === listed(country).currency.join() ? named : [];
}

/** None for the Caribbean members of +1, which the package lists with their area codes. */
function callingCode(country: Country): Entity[] {
  const code = listed(country).phone.join();
  return code.length > 3 ? [] : [entity("calling code", `+${code}`, "telephone country code", [code, `00${code}`])];
}
