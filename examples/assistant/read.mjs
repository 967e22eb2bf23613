// Stands in for a language model's reading: it finds the line of a page that answers a question.
import { wordsOf } from "./search.mjs";

const FIGURE = /€?\d+(?:\.\d+)?(?: to \d+)?(?:%| (?:business )?(?:days|hours|months|years|pm))?/;
const cellsOf = (row) =>
  row
    .split("|")
    .slice(1, -1)
    .map((cell) => cell.trim());

/** What a page states. Each statement has the words that it is `about`, its `value`, and a way to `say` it. */
export function statementsOf({ title, names, text }) {
  const [, ...lines] = text.split(/\n+/);
  if (names) {
    return lines.map((line) => {
      const [column, value] = line.split(": ");
      const say = (value, name = title) =>
        column === "Made in"
          ? `The ${name} is made in ${value}.`
          : column === "Colours"
            ? `The ${name} comes in ${value}.`
            : `The ${column.toLowerCase()} of the ${name} is ${value}.`;
      return { product: title, column, about: `${title} ${column}`, value, say };
    });
  }
  const [header, , ...rows] = lines.filter((line) => line.startsWith("|")).map(cellsOf);
  const cells = rows.flatMap(([name, ...values]) =>
    values.map((value, i) => `${header[i + 1]} for ${name}: ${value}.`),
  );
  const lead = lines.find((line) => line.endsWith(":"));
  const sentences = lines.flatMap((line) => (line.startsWith("|") ? [] : line.split(/(?<=\.) /)));
  return [...cells, ...sentences].flatMap((sentence) => {
    const [value] = FIGURE.exec(sentence) ?? [];
    const say = (other) => sentence.replace(value, other).replace(/^- (.*)/, "$1.");
    return value ? { about: `${sentence.startsWith("- ") ? lead : ""} ${say("")}`, value, say } : [];
  });
}

/** The statement that fits the query best. Of the products' pages, only the first is read. */
export function bestStatement(pages, query) {
  const product = pages.find(({ names }) => names);
  const statements = pages.filter((page) => !page.names || page === product).flatMap(statementsOf);
  const isAsked = ({ column }) => [...wordsOf(column)].some((word) => query.has(word));
  const scored = statements.flatMap((statement) => {
    const words = [...wordsOf(statement.about)];
    const shared = words.filter((word) => query.has(word)).length;
    const fits = statement.column ? isAsked(statement) : shared > 1;
    return fits ? { statement, score: shared - (statement.column ? 0 : (words.length - shared) / 2) } : [];
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.statement;
}

/** Whether a text has the value, or one of its colours. "49.90 EUR" and "€49.9" are the same. */
export function hasValue(text, value) {
  const numbersIn = (each) => (each.match(/\b\d+(?:\.\d+)?/g) ?? []).map(Number).join();
  if (/^€?\d/.test(value)) return numbersIn(text) === numbersIn(value);
  return value.split(", ").some((each) => text.toLowerCase().includes(each.toLowerCase()));
}
