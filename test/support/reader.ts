// A scripted reader for the fake provider, and the facts of a stored graph with their questions.
import { halluhunter, parseLines } from "./cli.ts";
import type { Call, Response } from "./provider.ts";

export interface Scripted {
  question: string;
  value: string;
  quote: string;
  /** The fact is proposed for the passage that has these words. Default: the quote. */
  near?: string;
  /** What the check answers. Default: the value. */
  answer?: string;
}

export const isCheck = ({ prompt }: Call): boolean => prompt.includes('{"answers"');

export const questionsIn = ({ prompt }: Call): string[] =>
  [...prompt.matchAll(/^Question \d+: (.*)/gm)].map(([, question]) => question!);

/** Proposes the script's facts for the passages that it is shown. It finds any other question unclear. */
export function scriptedReply(script: Scripted[], call: Call): Response {
  if (isCheck(call)) {
    const answers = questionsIn(call).map((asked, i) => {
      const fact = script.find(({ question }) => question === asked);
      return [i + 1, fact?.answer ?? fact?.value ?? "UNCLEAR"];
    });
    return { content: JSON.stringify({ answers: Object.fromEntries(answers) }) };
  }
  const passages = call.prompt.split(/^Passage \d+: /m).slice(1);
  const facts = passages.flatMap((text, i) =>
    script
      .filter(({ quote, near = quote }) => text.includes(near))
      .map(({ question, value, quote }) => ({
        ...{ passage: i + 1, quote, value, question },
        ...{ subject: "Norvika", asked: question.slice(0, -1), conditions: [] },
      })),
  );
  return { content: `Here are the facts:\n\`\`\`json\n${JSON.stringify({ facts })}\n\`\`\`\nAnything else?` };
}

export interface StoredFact {
  id: string;
  question: string;
  value: string;
  file: string;
  place: string;
  quote: string;
}

/** The facts of documents in a graph's export. */
export function factsInExport(text: string): StoredFact[] {
  const records = parseLines(text);
  const wordings = new Map(
    records.filter(({ wording }) => wording).map(({ relation, wording }) => [relation, wording]),
  );
  return records
    .filter(({ evidence }) => evidence?.quote)
    .map(({ relation, object, evidence }) => {
      const wording = wordings.get(relation);
      return { id: relation, question: wording.object ?? wording.yesNo, value: object.value, ...evidence };
    });
}

export const storedFacts = async (cwd: string, graph: string): Promise<StoredFact[]> =>
  factsInExport((await halluhunter(cwd, ["graph", "export", graph])).stdout);
