// Turns a column's heading into the words that a question uses for it.
import { withoutFootnotes } from "../../../../libs/english/values/terms.ts";
import { relationLabel, tidy } from "../../graph/labels.ts";

/** Short forms that stand for one word in nearly any table. */
const ABBREVIATIONS = new Map(
  (
    "qty quantity,amt amount,avg average,max maximum,min minimum,approx approximate,est estimated,pct percentage," +
    "wt weight,wgt weight,ht height,hgt height,len length,dia diameter,diam diameter,vol volume,dims dimensions," +
    "temp temperature,freq frequency,capac capacity,dist distance,dur duration,elev elevation,pop population," +
    "mfr manufacturer,mfg manufacturing,manuf manufacturer,dept department,ctry country,cntry country,addr address," +
    "tel phone,yr year,yrs years,hrs hours,dt date,arr arrival,dep departure,exp expiry,avail available," +
    "incl including,excl excluding,std standard,pkg package,prod product,categ category,lvl level,clr color," +
    "aspir aspiration,eng engine,displ displacement,disp displacement,cyl cylinder,cyls cylinders,hwy highway,comb combined," +
    "unadj unadjusted,adj adjusted,unrd unrounded,sys system,mpg MPG,msrp MSRP,rrp RRP,hp horsepower,accel acceleration," +
    "lugg luggage,htchbk hatchback,deact deactivation,ghg greenhouse gas,batt battery,pwr power,mem memory,res resolution,carb carbohydrates,carbs carbohydrates,cal calories," +
    "cals calories,chol cholesterol,vit vitamin,prot protein,pax passengers,pcs pieces,sq square,wifi Wi-Fi," +
    "cpu CPU,gpu GPU,ram RAM,os OS,usb USB,gps GPS,vat VAT,apr APR,sla SLA,sso SSO,api API,co2 CO2"
  )
    .split(",")
    .map((pair) => pair.split(/(?<=^\S+) /) as [string, string]),
);

/** Short forms that the words around them settle, and words that only an export needs. Applied in order. */
const PHRASES: [RegExp, string][] = [
  [/^(?:#|№|no\.|(?:no|nr|num|nbr|number)\.? of\b|num\b|nbr\b) ?(?:of )?(?=\p{L})/iu, "number of "],
  [
    /^(?:variant|product|item) (?=(?!(?:name|id|no|number|code|line|family|range|manager|owner|lead|team|page)\b)\p{L})/iu,
    "",
  ],
  [/(?<=\p{L}) (?:desc|descr|description|txt|flag|flg|ind|yn)\b(?= ?(?:$|[(-]))/iu, ""],
  [/ ?\((?:guide|html|optional|required|y\/n|yes\/no|approx\.?|est\.?)\)/gi, ""],
  [/^#\d+ /, ""],
  [/(?<=\p{L})\(s\)/gu, "s"],
  [/^\$ (?=you )/i, "amount "],
  [/ rounded(?: adjusted)?\b| \(as shown [^()]*\)/gi, ""],
  [/(?<=^number of )cyl$|^cyl$/i, "cylinders"],
  [/\b(\d) ?dr\b/gi, "$1-door"],
  [/\bpass (?=vol|cap)/i, "passenger "],
  // Brackets that repeat a word of the heading only explain it.
  [/(?<=\b(\p{L}{4,})\b[^()]*) \([^()]*\b\1\b[^()]*\)$/iu, ""],
  [/\bFE\b/g, "fuel economy"],
  [/\bsat\.? (?=fat)/i, "saturated "],
  [/^trans\b(?! fat)/i, "transmission"],
  [/(?<=\p{L}{4})1\b/gu, ""],
  [/\bw\/o /gi, "without "],
  [/\bw\/ ?/gi, "with "],
  [/(?<=\p{L}) ?\/ ?(?=(?:hour|day|night|week|month|year|pack|box|case|unit|user|seat|person|serving)\b)/giu, " per "],
  [/^(price|fare|rent) \(?from\)?$/i, "starting $1"],
  [/^(.*\b(?:charge|price|rate|fee|cost|amount)) (negotiated|discounted)$/i, "$2 $1"],
  [/ & /g, " and "],
  [/^compare at price$/i, "regular price before discount"],
];

/** Words that go before the thing that they qualify: "charge|gross" is the gross charge. */
const MODIFIER = /^(?:gross|net|minimum|maximum|total|list|average|median|cash|\p{Ll}{3,}ed)\b/u;
/** The case that a question means when it names none, as in "Range - Default mode". */
const USUAL_CASE = /^(?:conventional|default)\b/i;
/** Names that keep their capital inside a question. */
const PROPER = /^(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Bluetooth|Android|Alexa|Europe|English)$/i;

function wordOf(word: string, at: number, words: string[]): string {
  const lower = word.toLowerCase().replace(/\.$/, "");
  // "Response min" may be in minutes.
  if (lower === "min" && at === words.length - 1 && /time|duration/i.test(words[0]!)) return word;
  if (PROPER.test(word)) return word[0]!.toUpperCase() + lower.slice(1);
  return ABBREVIATIONS.get(lower) ?? word.replace(/(?<!\p{L})\p{Lu}(?=\p{Ll}+(?!\p{L}))/gu, (it) => it.toLowerCase());
}

function plainWords(piece: string): string {
  const spaced = piece
    .replace(/\bwi-?fi\b/gi, "wifi")
    .replace(/(?<=^\S*\p{Ll}{2})(?:In|On|Of|At|To|By|Is)(?=\p{Lu}\S*$)/gu, (word) => `_${word.toLowerCase()}_`)
    .replace(/(?<=^\S*\p{L})-(?=\p{L}\S*$)(?!in$|on$|free$)|(?<=\p{Ll})\.(?=\p{L}{2})/gu, " ");
  const cased = (/\s/.test(spaced) ? spaced.replaceAll("_", " ") : relationLabel(spaced)) || spaced;
  const phrased = PHRASES.reduce((text, [pattern, words]) => text.replace(pattern, words), tidy(cased));
  return phrased.split(" ").map(wordOf).join(" ");
}

/** "Battery Life" and "battery_life" are "battery life", "Eng Displ" is "engine displacement", and "CPU" stays. */
export function headingWords(heading: string): string {
  const bare = withoutFootnotes(tidy(heading)).replace(/[:?]+$/, "");
  const [first = heading, ...pieces] = bare
    .split(/ ?\| ?| [-–—>] /)
    .filter((piece, at) => piece && !(at > 0 && USUAL_CASE.test(piece)));
  // Among pieces in lower case, those with capitals are names, as of an insurer and its plan.
  const names = /\p{Lu}/u.test(first) ? [] : pieces.filter((piece) => /^\p{Lu}/u.test(piece));
  const others = pieces.filter((piece) => !names.includes(piece)).map(plainWords);
  const before = others.filter((piece) => MODIFIER.test(piece) && bare.includes("|"));
  const after = others.filter((piece) => !before.includes(piece));
  const words = [
    ...before,
    plainWords(first),
    ...(after.length === 0 || bare.includes("|") ? after : [`(${after.join(", ")})`]),
    ...(names.length > 0 ? ["for", ...names] : []),
  ];
  return tidy(words.join(" ")) || heading;
}
