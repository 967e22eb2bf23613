import { type Files, read } from "../graphs/support.ts";

/** Imports the files, and lists each fact with its question and evidence. */
export async function factsIn(files: Files, company = "Acme") {
  const { job, content } = await read(files, company ? { mapping: { name: "m", text: `company: ${company}` } } : {});
  const { nodes, relations, subjects, predicates, objects, evidence } = content;
  const facts = [...objects].map((object, fact) => {
    const { id, wording } = relations[predicates[fact]!]!;
    return {
      id: `${nodes[subjects[fact]!]!.id} ${id}`,
      question: wording?.object ?? wording?.yesNo ?? "",
      value: nodes[object]!.label,
      evidence: evidence?.table[evidence.facts[fact]!] ?? { file: "", place: "", quote: "" },
    };
  });
  return { job, content, facts };
}
