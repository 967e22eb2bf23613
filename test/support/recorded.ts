// A set of recorded replies, as a graph and as a target that gives them again.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { getOrAdd } from "../../libs/collections.ts";
import { scratch } from "./processes.ts";

/** A fact, by ids, and what the model said when asked for its object. */
export interface Recording {
  subject: string;
  relation: string;
  object: string;
  response: string;
  correct: boolean;
}

export interface Recorded {
  recordings: Recording[];
  /** The graph's folder. */
  folder: string;
  /** The file of a target module. */
  module: string;
}

export function readRecorded(file: string): Recorded {
  const [entities, relations] = [new Map<string, string>(), new Map<string, string>()];
  const idOf = (ids: Map<string, string>, label: string): string =>
    getOrAdd(ids, label, () => `${ids === entities ? "e" : "r"}${ids.size}`);
  const recordings = String(gunzipSync(readFileSync(file)))
    .trim()
    .split("\n")
    .map((line): Recording => {
      const { subject, relation, object, response, correct } = JSON.parse(line) as Recording;
      return {
        subject: idOf(entities, subject),
        relation: idOf(relations, relation),
        object: idOf(entities, object),
        response,
        correct,
      };
    });

  const labelled = (ids: Map<string, string>): string[][] => [
    ["id", "label"],
    ...[...ids].map(([label, id]) => [id, label]),
  ];
  const tables = {
    triples: [
      ["subject", "relation", "object"],
      ...recordings.map(({ subject, relation, object }) => [subject, relation, object]),
    ],
    entities: labelled(entities),
    relations: labelled(relations),
  };
  const parent = scratch();
  const [folder, module] = [join(parent, "recorded"), join(parent, "replay.mjs")];
  mkdirSync(folder);
  for (const [name, rows] of Object.entries(tables)) {
    writeFileSync(join(folder, `${name}.tsv`), rows.map((row) => `${row.join("\t")}\n`).join(""));
  }
  const replies = recordings.map(({ subject, relation, response }) => [`${subject} ${relation}`, response]);
  writeFileSync(
    module,
    `const replies = new Map(${JSON.stringify(replies)});\n` +
      'export default async ({ question: { facts: [fact] } }) => replies.get(fact.subject + " " + fact.relation);\n',
  );
  return { recordings, folder, module };
}
