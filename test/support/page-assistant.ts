// A small retrieval assistant over Markdown pages, and a hunt of it after some of its pages' values were changed.
import { stemmer } from "stemmer";
import { sum } from "../../libs/collections.ts";
import { recordJson } from "../../libs/domain/record-json.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { runHunt, withTargets } from "./hunting.ts";

export type Pages = Record<string, string>;

const stemsOf = (text: string): Set<string> => new Set((text.match(/[\p{L}\d]+/gu) ?? []).map(stemmer));

/** Says a passage in other words: a table becomes sentences, and the sentences come in reverse order. */
function retold(passage: string): string {
  const plain = passage.replace(/\]\([^)]*\)|[*[\\]/g, "");
  const [header, , ...rows] = plain.split("\n").flatMap((line) =>
    line.startsWith("|")
      ? [
          line
            .split("|")
            .slice(1, -1)
            .map((cell) => cell.trim()),
        ]
      : [],
  );
  const sentences = header
    ? rows.map(
        ([name, ...cells]) => `With ${name}, ${cells.map((cell, i) => `${header[i + 1]} is ${cell}`).join(" and ")}.`,
      )
    : plain.split(/(?<=\.) (?=[A-Z])/);
  const text = sentences
    .filter((each) => each.includes(" "))
    .reverse()
    .join(" ")
    .replace(/\bwill\b/g, "is going to")
    .replace(/\bwithin\b/g, "inside of")
    .replace(/\bincludes\b/g, "comes with")
    .replace(/\byou\b/g, "a customer");
  return `Happy to help! ${text}`;
}

export const STYLES = { quotes: (passage: string) => `Our documents say:\n\n${passage}`, retells: retold };

/** Answers with the paragraph, list or table that shares the most rare words with the question. */
function pageAssistant(pages: Pages, style: keyof typeof STYLES): (question: string) => string {
  const passages = Object.values(pages).flatMap((page) => {
    const headings = [/^title: (.*)/m.exec(page)?.[1] ?? ""];
    return page.split(/\n\n+(?![-*|] )|\n(?=#)/).flatMap((chunk) => {
      const [heading = "", marks = ""] = /^(#+) .*/.exec(chunk) ?? [];
      if (heading) headings.splice(marks.length, 9, heading);
      const text = chunk.slice(heading.length).trim();
      return /\d/.test(text) ? { text, stems: stemsOf(`${headings.join(" ")} ${text}`) } : [];
    });
  });
  const weight = (stem: string): number =>
    Math.log(1 + passages.length / passages.filter(({ stems }) => stems.has(stem)).length);
  return (question) => {
    const asked = [...stemsOf(question)];
    const scores = passages.map(
      ({ stems }) => sum(asked.filter((stem) => stems.has(stem)).map(weight)) - stems.size / 50,
    );
    return STYLES[style](passages[scores.indexOf(Math.max(...scores))]!.text);
  };
}

/** Imports `pages`, and asks every fact in each kind of an assistant that answers from `served`. */
export function huntPages(pages: Pages, served: Pages, style: keyof typeof STYLES, judge = {}) {
  const answer = pageAssistant(served, style);
  const application = ({ question }) => answer(question.text);
  return withTargets({ assistant: { kind: "module", path: "assistant", application } }, async (api) => {
    async function* parts() {
      for (const [file, text] of Object.entries(pages)) yield { name: "pages", file, data: Buffer.from(text) };
    }
    const { graph } = await api.graphs.importGraph(parts());
    const { id, rounds } = await runHunt(api, {
      ...{ graph: "pages", target: "assistant", strategy: "random", rounds: 1, seed: 1, ...judge },
      ...{ types: [QuestionType.YES_NO, QuestionType.MC, QuestionType.WH], questions: 3 * Number(graph!.facts) },
    });
    return {
      records: rounds[0]!.records.map(recordJson),
      summary: (await api.hunts.getSummary({ huntId: id })).summary!,
    };
  });
}
