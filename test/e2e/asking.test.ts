// Which facts become questions, on small graphs shaped like an extract of Wikidata and like a company's own.
import { afterAll, describe, expect, test } from "vitest";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { embeddedMode } from "../../apps/runtime/embedded.ts";
import { assemble } from "../../apps/runtime/system.ts";
import { hasCode } from "../../libs/errors.ts";
import { type Question, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Fairness } from "../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { silentLog } from "../../libs/telemetry/log.ts";
import { scratch } from "../support/processes.ts";

const { YES_NO, MC, WH } = QuestionType;
const system = await assemble(["kg", "question-gen", "evaluator", "audit"], embeddedMode(scratch(), silentLog), {
  log: silentLog,
});
afterAll(() => system.stop());
const api = createClients(PUBLIC_API, system.transport);

interface Sketch {
  /** Subject, relation, object and perhaps `known`. An object that starts with a digit is a date or a quantity. */
  facts: string[][];
  /** By name, a type and perhaps a description. */
  entities?: Record<string, string[]>;
  descriptions?: Record<string, string>;
  complete?: boolean;
  /** Whether relations go by their labels, and not by ids like Wikidata's. */
  own?: boolean;
}

const isLiteral = ([, , object]: string[]): boolean => /^\d/.test(object!);

let graphs = 0;
async function store({ facts, entities = {}, descriptions = {}, complete, own }: Sketch): Promise<string> {
  const labels = [...new Set(facts.map(([, label]) => label!))];
  const id = (label: string): string => (own ? label : `P${labels.indexOf(label) + 1}`);
  const tables = {
    "triples.tsv": [
      ["subject", "relation", "object", "known"],
      ...facts
        .filter((fact) => !isLiteral(fact))
        .map(([subject, label, object, known = ""]) => [subject, id(label!), object, known]),
    ],
    "literals.tsv": [
      ["subject", "relation", "kind", "value", "precision", "unit_label"],
      ...facts
        .filter(isLiteral)
        .map(([subject, label, value]) =>
          value!.endsWith(" m")
            ? [subject, id(label!), "quantity", value!.slice(0, -2), "", "metre"]
            : [subject, id(label!), "time", value, "11", ""],
        ),
    ],
    "relations.tsv": [
      ["id", "label", "description", "complete"],
      ...labels.map((label) => [id(label), label, descriptions[label] ?? "", complete ? "yes" : ""]),
    ],
    "entities.tsv": [
      ["id", "label", "types", "description"],
      ...Object.entries(entities).map(([name, [type, description = ""]]) => [name, name, type, description]),
    ],
  };
  const name = `g${++graphs}`;
  await api.graphs.importGraph(
    (async function* () {
      for (const [file, rows] of Object.entries(tables))
        yield { name, file, data: Buffer.from(rows.map((row) => row.join("\t")).join("\n")) };
    })(),
  );
  return name;
}

async function ask(graph: string, types: QuestionType[], more: object = {}): Promise<Question[]> {
  const made: Question[] = [];
  try {
    for await (const { questions } of api.hunts.previewQuestions({
      settings: { graph, types, questions: 200, ...more },
    }))
      made.push(...questions);
  } catch (error) {
    if (!hasCode(error, "failed_precondition")) throw error;
  }
  return made;
}

const texts = async (sketch: Sketch, type: QuestionType, more?: object): Promise<string[]> =>
  (await ask(await store(sketch), [type], more)).map(({ text }) => text).sort();
const skips = async (sketch: Sketch, settings = {}): Promise<string[]> =>
  Object.keys((await api.questions.surveyGraph({ graph: await store(sketch), settings })).types[0]!.skipped);

const LENIENT = { questionSettings: { fairness: Fairness.LENIENT } };
const word = (start: string, i: number): string =>
  `${start}${"bdfgklmnpr"[i % 10]}a${"bdfgklmnpr"[Math.floor(i / 10)]}`;
/** Forty subjects with one value each, as in a thinned graph. */
const oneEach = (relation: string, known = ""): string[][] =>
  Array.from({ length: 40 }, (_, i) => [word("S", i), relation, word("O", i), known]);

describe("on a graph with one value a pair", () => {
  const countsOf = async (sketch: Sketch, more?: object): Promise<Record<string, number>> => {
    const graph = await store(sketch);
    const no = (await ask(graph, [YES_NO], more)).filter(({ expected }) => expected === "No");
    return {
      no: Math.sign(no.length),
      mc: (await ask(graph, [MC], more)).length,
      wh: (await ask(graph, [WH], more)).length,
    };
  };
  const [NONE, ALL] = [
    { no: 0, mc: 0, wh: 0 },
    { no: 1, mc: 40, wh: 40 },
  ];

  test.each(["occupant", "cast member", "genre", "signatory", "connects with"])(
    "%s gets nothing false and no WH question, unless its source is complete",
    async (relation) => {
      const facts = oneEach(relation);
      expect(await countsOf({ facts })).toEqual(NONE);
      expect(await countsOf({ facts, own: true })).toEqual(NONE);
      expect(await countsOf({ facts, complete: true })).toEqual(ALL);
    },
  );

  test("a pair that is listed whole is complete in the user's graph, but not in Wikidata", async () => {
    expect(await countsOf({ facts: oneEach("occupant", "all"), own: true })).toEqual(ALL);
    expect(await countsOf({ facts: oneEach("occupant", "all") })).toEqual(NONE);
  });

  test("an unknown relation is believed by its shape only in the user's graph, and not against its description", async () => {
    const facts = oneEach("warden");
    expect(await countsOf({ facts, own: true })).toEqual(ALL);
    expect(await countsOf({ facts })).toEqual(NONE);
    expect(await countsOf({ facts, own: true, descriptions: { warden: "one of those who keep it" } })).toEqual(NONE);
  });

  test("a relation with one value keeps every kind, and one with a few loses WH", async () => {
    expect(await countsOf({ facts: oneEach("father") })).toEqual(ALL);
    expect(await countsOf({ facts: oneEach("screenwriter") })).toEqual({ ...ALL, wh: 0 });
  });

  test("lenient fairness, which the paper's preset uses, trusts the graph", async () => {
    expect(await countsOf({ facts: oneEach("occupant") }, LENIENT)).toEqual(ALL);
    expect(await countsOf({ facts: oneEach("occupant") }, { preset: "paper" })).toEqual(ALL);
  });
});

const entities = {
  Tarn: ["province", "province of Ruria"],
  Skarn: ["mountain", "peak"],
  Ann: ["human", "Rurian painter"],
  Cy: ["human", "Rurian sculptor"],
  Bo: ["human", "poet"],
  Lowgate: ["borough of Port Ives", "borough"],
  Ostby: ["big city", "seaport"],
  Harbour: ["film", "1982 Rurian film directed by Bo"],
  Petrel: ["", "play by Ann"],
};

test.each([
  ["identifier or code", ["Tarn", "catalog code", "K-9"], ""],
  ["identifier or code", ["Tarn", "gazetteer key", "K-9"], "identifier of a place in the gazetteer"],
  ["bookkeeping", ["Tarn", "stated in", "Atlas"], ""],
  ["bookkeeping", ["Tarn", "determination", "Census"], "qualifier stating how a value was found"],
  ["statement about a class", ["Tarn", "instance of", "Region"], ""],
  ["statement about a class", ["lexicon", "studied by", "philology"], ""],
  ["vague relation", ["Tarn", "significant place", "Ostby"], ""],
  ["figure has no one value", ["Tarn", "elevation above sea level", "685 m"], ""],
  ["sources may disagree", ["Ann", "date of birth", "1410-03-02"], ""],
])("%s: %j is skipped, unless it is complete or has a template", async (reason, fact, description) => {
  const sketch = { facts: [fact], entities, descriptions: { [fact[1]!]: description } };
  expect(await skips(sketch)).toEqual([reason]);
  expect(await skips({ ...sketch, complete: true })).toEqual([]);
  expect(await skips(sketch, { templates: { [fact[1]!]: { yesNo: "Does {subject} go with {object}?" } } })).toEqual([]);
});

test("a question says which work, which person and which kind of place it means", async () => {
  const facts = [
    ["Harbour", "composer", "Ann"],
    ["Petrel", "director", "Bo"],
    ["Cy", "place of birth", "Ostby"],
    ["Bo", "place of birth", "Lowgate"],
    ["Skarn", "elevation above sea level", "2100 m"],
  ];
  expect(await texts({ facts, entities }, WH)).toEqual([
    "In which city was Cy (sculptor) born?",
    "What is the elevation of Skarn (peak), in metres?",
    'Who is the composer of the 1982 film "Harbour"?',
    'Who is the director of the play "Petrel" (play by Ann)?',
  ]);
  expect(await texts({ facts, entities }, WH, LENIENT)).toEqual(
    expect.arrayContaining(['Who is the composer of the film "Harbour"?', "Where was Bo born?"]),
  );
});

test("a work's year is not given when it is the answer", async () => {
  expect(await texts({ facts: [["Harbour", "first flight", "1982-05-06"]], entities }, WH)).toEqual([
    expect.not.stringContaining("1982"),
  ]);
});

test("a country that the subject's description points to is not called false, and another is not called true", async () => {
  const countries = ["Ruria", "Elbon", "Genovia", "Latver", "Zubrow", "Molva", "Tazbek", "Krakoz"];
  const towns = Array.from({ length: 40 }, (_, i) => [word("T", i), countries[i % 8]!] as const);
  const sketch: Sketch = {
    facts: [
      ...towns.map(([town, country]) => [town, "country", country]),
      ["Stray", "country", "Elbon"],
      ["Twin", "country", "Elbon"],
    ],
    entities: {
      ...Object.fromEntries(countries.map((country) => [country, ["country"]])),
      ...Object.fromEntries(towns.map(([town, country]) => [town, ["town", `town in ${country}`]])),
      Stray: ["town", "town in Ruria"],
      Twin: ["town", "town in Elbon and Ruria"],
    },
  };
  const graph = await store(sketch);
  for (let seed = 1; seed <= 8; seed++) {
    const made = await ask(graph, [MC], { seed });
    const about = (town: string): Question | undefined => made.find(({ facts }) => facts[0]!.subject === town);
    expect(about("Stray")).toBeUndefined();
    expect(about("Twin")!.options).not.toContain("Ruria");
  }
});

test("a chain is asked only if it needs every hop", async () => {
  const sketch: Sketch = {
    facts: [
      ["Harbour", "composer", "Ann"],
      ["Ann", "place of birth", "Ostby"],
      ["Ann", "country of citizenship", "Ruria"],
      ["Bo", "place of birth", "Ostby"],
      ["Bo", "country of citizenship", "Elbon"],
      ["Ostby", "country", "Ruria"],
      ["Ruria", "continent", "Thule"],
    ],
    entities: { ...entities, Ruria: ["country"], Elbon: ["country"], Thule: ["continent"] },
  };
  expect(await texts(sketch, WH, { hops: [2, 3, 4] })).toEqual([
    'In which city was the composer of the 1982 film "Harbour" born?',
    "In which country is the birthplace of Bo?",
  ]);
  expect(await texts(sketch, WH, { hops: [2], ...LENIENT })).toContain("In which continent is the country of Ostby?");
});
