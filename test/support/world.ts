// A small made-up world: people, the towns they were born in, and the guilds they belong to.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../libs/random.ts";

const SYLLABLES = "ba den fi gor hal ju kes lom mir nu os pel qua rin sut tev ul vor wy zan".split(" ");

/** Writes the graph as a folder named "world" under `parent`, and returns its path. */
export function writeWorld(parent: string, people = 120): string {
  const random = new Random("world");
  let named = 0;
  const word = (index: number): string => {
    const letters = [...index.toString(20).padStart(3, "0")]
      .map((digit) => SYLLABLES[Number.parseInt(digit, 20)])
      .join("");
    return letters[0]!.toUpperCase() + letters.slice(1);
  };
  const entities: string[][] = [];
  const make = (count: number, type: string): string[] =>
    Array.from({ length: count }, () => {
      const id = `e${++named}`;
      entities.push([id, word(named * 421), "", `${word(named * 421 + 1)}ia`, type]);
      return id;
    });
  const [persons, towns, guilds] = [make(people, "human"), make(Math.ceil(people / 5), "town"), make(12, "guild")];
  const any = (ids: string[]): string => ids[random.below(ids.length)]!;
  const triples = [
    ...persons.flatMap((person) => [
      [person, "born", any(towns)],
      [person, "member", any(guilds)],
    ]),
    ...guilds.map((guild) => [guild, "founder", any(persons)]),
  ];
  const tables = {
    triples: [["subject", "relation", "object"], ...triples],
    literals: [
      ["subject", "relation", "kind", "value", "precision"],
      ...towns.map((town, i) => [town, "inception", "time", `${1100 + ((7 * i) % 900)}-01-01T00:00:00Z`, "9"]),
    ],
    entities: [["id", "label", "description", "aliases", "types"], ...entities],
    relations: [
      ["id", "label"],
      ["born", "place of birth"],
      ["member", "member of"],
      ["founder", "founded by"],
      ["inception", "inception"],
    ],
    topics: [
      ["name", "domain", "criteria"],
      ["people", "society", "type: human"],
      ["places", "society", "type: town | guild"],
    ],
  };
  const folder = join(parent, "world");
  mkdirSync(folder);
  for (const [name, rows] of Object.entries(tables)) {
    writeFileSync(join(folder, `${name}.tsv`), rows.map((row) => `${row.join("\t")}\n`).join(""));
  }
  return folder;
}
