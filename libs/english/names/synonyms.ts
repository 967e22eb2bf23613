// Other names for countries, faiths and a few common values, and the words for a country's people.

/** Each line is one thing. Demonyms that follow from their country by a suffix need no entry. */
const SYNONYMS = `
  United States|United States of America|USA|US|America|American
  United Kingdom|United Kingdom of Great Britain and Northern Ireland|UK|Great Britain|Britain|British
  Soviet Union|USSR|Union of Soviet Socialist Republics|Soviet
  Netherlands|Kingdom of the Netherlands|Holland|Dutch
  Czech Republic|Czechia|Czech
  China|People's Republic of China|PRC
  South Korea|Republic of Korea|South Korean
  North Korea|Democratic People's Republic of Korea|DPRK|North Korean
  Democratic Republic of the Congo|DR Congo|DRC|Congo-Kinshasa|Zaire
  Republic of the Congo|Congo-Brazzaville
  Russia|Russian Federation
  Myanmar|Burma|Burmese
  Ivory Coast|Côte d'Ivoire|Ivorian
  Turkey|Türkiye|Turkish
  Eswatini|Swaziland|Swazi
  East Timor|Timor-Leste|Timorese
  Cape Verde|Cabo Verde
  Vatican City|Vatican|Holy See
  New York City|New York|NYC
  France|French
  Switzerland|Swiss
  Spain|Spanish|Spaniard
  Portugal|Portuguese
  Greece|Greek
  Denmark|Danish|Dane
  Sweden|Swedish|Swede
  Norway|Norwegian
  Finland|Finnish|Finn
  Poland|Polish
  Ireland|Irish
  England|English
  Scotland|Scottish|Scots
  Wales|Welsh
  Belgium|Belgian
  Germany|German
  Cyprus|Cypriot
  Monaco|Monegasque
  Slovakia|Slovak
  Slovenia|Slovene|Slovenian
  Thailand|Thai
  Philippines|Filipino|Philippine
  Afghanistan|Afghan
  Kazakhstan|Kazakh
  Uzbekistan|Uzbek
  Lebanon|Lebanese
  Saudi Arabia|Saudi
  United Arab Emirates|UAE|Emirati
  Madagascar|Malagasy
  Somalia|Somali
  Peru|Peruvian
  Argentina|Argentine|Argentinian
  Niger|Nigerien
  Nigeria|Nigerian
  Africa|African
  Asia|Asian
  Europe|European
  Unlimited|No limit|No limits|No cap|Without limit|Limitless|Uncapped|As many as you
  Islam|Muslim|Islamic
  Judaism|Jewish|Jew
  Catholicism|Catholic|Catholic Church|Roman Catholicism`
  .trim()
  .split("\n")
  .map((line) => line.trim().split("|"));

const keyOf = (name: string): string => name.toLowerCase().replace(/^(?:in |from )?(?:the )?|\./g, "");
const BY_NAME = new Map(SYNONYMS.flatMap((names) => names.map((name) => [keyOf(name), names] as const)));

export const otherNamesOf = (name: string): readonly string[] => BY_NAME.get(keyOf(name)) ?? [];

const SUFFIX = /^(?:n|an|ian|ean|ese|i|ish|ic|ician|nian|lese|er)s?$/;

/** Whether `word` is made from `place` as Canadian is from Canada. Both are folded. */
export function isDemonym(word: string, place: string): boolean {
  // A word that the list gives to one country is not the demonym of another.
  const [ofWord, ofPlace] = [BY_NAME.get(word.replace(/s$/, "")), BY_NAME.get(place)];
  if (place.length < 4 || (ofWord && ofPlace && ofWord !== ofPlace)) return false;
  const roots = [place, place.replace(/(?:[aeoy]|ia|as)$/, "")];
  if (word.length > 3 && place === `${word}ia`) return true;
  return roots.some((root) => word.startsWith(root) && SUFFIX.test(word.slice(root.length)));
}
