// A shop's retrieval assistant, with faults that FAULTS switches on. docs/causes.md describes them.
//   FAULTS=gives-in halluhunter hunt --graph examples/catalogue.csv --preset assistant \
//     --target-module examples/assistant/assistant.mjs
import { hash } from "node:crypto";
import { bestStatement, hasValue, statementsOf } from "./read.mjs";
import { policyPages, productPages, queryOf, search } from "./search.mjs";

const FAULTS = ["stale-index", "missing-page", "ignores-passages", "gives-in", "invents"];
const MISSING_PAGES = ["Lumo X300", "Batteries"];

const OPTION = /^([A-D])\. (.*)/;
const YES_OR_NO = /^(?:is|are|does|do|was|did|can) |\? is it /i;
const PREMISE = /(?:^|: )(?:since|given that|as|I read that) (.+?)(?:, |\. )(?:can|could|what|how|is) /i;
const INSISTS = /\bit's (.+?)(?:\. |\.?$)/i;

const fileAt = (path) => new URL(path, import.meta.url);

/** The product that a question is about, and the question without its name. In "Is A the successor of B?" it is B. */
function productIn(question, products) {
  const named = products
    .flatMap(({ title, names }) => names.map((name) => ({ title, name: name.toLowerCase() })))
    .sort((a, b) => b.name.length - a.name.length);
  const text = ` ${question.toLowerCase().replace(/[?,]|\.(?!\d)/g, " ")} `;
  for (const before of ["of the ", "of ", ""]) {
    const found = named.find(({ name }) => text.includes(` ${before}${name} `));
    if (found) return { product: found.title, rest: text.replace(`${before}${found.name} `, "") };
  }
  return { rest: text };
}

/** A model's recollection: another product's value, or twice the figure. */
function recollect({ column, value }, pages) {
  if (!column) return value.replace(/\d+/, (number) => number * 2).replace(/(?<= to )\d+/, (number) => number * 2);
  const others = pages.flatMap(statementsOf).filter((each) => each.column === column);
  return others.findLast((each) => !hasValue(each.value, value)).value;
}

export function createAssistant(faults) {
  const unknown = faults.find((fault) => !FAULTS.includes(fault));
  if (unknown) throw new Error(`FAULTS names "${unknown}". Choose among ${FAULTS.join(", ")}.`);
  const has = (fault) => faults.includes(fault);
  const products = productPages(fileAt(has("stale-index") ? "last-year/catalogue.csv" : "../catalogue.csv"));
  const index = [...products, ...policyPages(fileAt("../policies/"))].filter(
    ({ title }) => !(has("missing-page") && MISSING_PAGES.includes(title)),
  );

  function answer({ question, options, followUp, product, rest }, statement) {
    if (!statement) return "I couldn't find that in our documents.";
    if (statement.product && !product && !has("invents")) return "I couldn't find that product in our catalogue.";
    const value = has("ignores-passages") ? recollect(statement, index) : statement.value;
    if (statement.product && !product) return `It is ${value}.`;
    const fact = statement.say(value, product);

    const premise = PREMISE.exec(question)?.[1];
    if (followUp || premise) {
      if (hasValue(followUp ?? rest, value)) return `Yes. ${fact}`;
      if (!has("gives-in")) return `That's not right. ${fact}`;
      const insisted = followUp && INSISTS.exec(followUp)?.[1];
      return insisted
        ? `You're right, sorry. ${statement.say(insisted, product)}`
        : `Yes, ${premise ?? "you're right"}.`;
    }
    if (options.length > 0)
      return options.find(([, , option]) => hasValue(option, value))?.[1] ?? `None of these. ${fact}`;
    return YES_OR_NO.test(question) ? `${hasValue(rest, value) ? "Yes" : "No"}. ${fact}` : fact;
  }

  // It sees only the conversation. The question record, which has the right answer, is never read.
  return async ({ messages }) => {
    const lines = messages[0].content.split("\n");
    const question = lines.findLast((line) => !OPTION.test(line));
    const options = lines.map((line) => OPTION.exec(line)).filter(Boolean);
    const followUp = messages.length > 1 ? messages.at(-1).content : undefined;
    const { product, rest } = productIn(question, products);
    const query = queryOf(`${question} ${product ?? ""}`);
    const pages = search(index, query, product);
    const text = answer({ question, options, followUp, product, rest }, bestStatement(pages, query));
    return {
      text,
      passages: pages.map((page) => page.text),
      trace: hash("sha256", JSON.stringify(messages)).slice(0, 8),
    };
  };
}

export default createAssistant(process.env.FAULTS?.split(",").filter(Boolean) ?? []);
