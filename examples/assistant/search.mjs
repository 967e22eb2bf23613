// The assistant's index and its search. A page is a product of the catalogue, or a section of a policy.
import { readdirSync, readFileSync } from "node:fs";

const STOP_WORDS = new Set(
  "a an and are be by does for has have how in is it of on or that the to what will".split(" "),
);

/** What customers say for each column. */
const SYNONYMS = {
  price: /\b(?:costs?|how much (?:is|for))\b/,
  weight: /\b(?:weighs?|heavy)\b/,
  colours: /\b(?:colou?r|comes? in)\b/,
  release: /\b(?:come out|released)\b/,
};

/** The distinct words of a text, without plural endings. */
export function wordsOf(text) {
  const words = text.toLowerCase().match(/[a-z]+\d*/g) ?? [];
  return new Set(words.filter((word) => !STOP_WORDS.has(word)).map((word) => word.replace(/(?<=sh)es$|s$/, "")));
}

export function queryOf(question) {
  const columns = Object.keys(SYNONYMS).filter((column) => SYNONYMS[column].test(question.toLowerCase()));
  // "(day, month and year)" says how to answer, and not what to look for.
  return wordsOf([question.replace(/\([^()]*,[^()]*\)/, ""), ...columns].join(" "));
}

const longDate = (iso) => new Date(iso).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });

/** The example catalogue has no quoted cells, so a comma always ends one. */
export function productPages(file) {
  const [header, ...rows] = readFileSync(file, "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  return rows.map(([, title, aliases, ...cells]) => {
    const lines = cells.flatMap((cell, i) => {
      const [, column, unit = ""] = /^(.*?)(?: \((.*)\))?$/.exec(header[i + 3]);
      if (!cell || column === "Internal notes") return [];
      return `${column}: ${column === "Release date" ? longDate(cell) : cell.replaceAll(";", ",")} ${unit}`.trim();
    });
    return { title, names: [title, ...aliases.split("; ").filter(Boolean)], text: [`# ${title}`, ...lines].join("\n") };
  });
}

export function policyPages(folder) {
  const sections = readdirSync(folder).flatMap((file) => readFileSync(new URL(file, folder), "utf8").split(/^(?=#)/m));
  return sections.map((text) => ({ title: /^#+ (.*)/.exec(text)[1], text: text.trim() }));
}

/** The three pages that share the most words with the query. A rare word counts for more, and a product's name for most. */
export function search(pages, query, product) {
  const words = pages.map(({ text }) => wordsOf(text));
  const weights = [...query].map((word) => [word, 1 / words.filter((each) => each.has(word)).length]);
  const scoreOf = ({ title }, i) =>
    weights.reduce((score, [word, weight]) => score + (words[i].has(word) ? weight : 0), title === product ? 10 : 0);
  return pages
    .map((page, i) => ({ page, score: scoreOf(page, i) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3)
    .map(({ page }) => page);
}
