import { create } from "@bufbuild/protobuf";
import { test } from "vitest";
import { Lexicon } from "../../libs/english/wording/lexicon.ts";
import { CURATED } from "../../libs/english/wording/relations.ts";
import { DEFAULT_TYPES, expectedChoices, kindOf } from "../../libs/kinds/index.ts";
import { makeQuestion, TEMPLATES_VERSION } from "../../libs/kinds/make.ts";
import { Ask, LiteralKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ChainTruthSchema } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { readSettings } from "../../services/question-gen/settings.ts";
import { openPlanner, verdictOf } from "../support/planner.ts";
import { scratch } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";
import { expectGolden } from "./golden.ts";

const UNCURATED =
  "made in|ships from|compatible with|has warranty|is part of|supports|replaced by|main ingredient|sold as|ownerOf";
const MEASURES = "price|weight|battery life|number of seats|maximum speed";

/** Each form of question about one relation, on one line. */
async function wordings(label, measured) {
  const settings = readSettings(undefined);
  const node = (name, i) => ({
    id: name,
    label: name,
    ...(measured &&
      i > 0 && {
        label: `${10 * i} metre`,
        literal: { kind: LiteralKind.QUANTITY, value: `${10 * i}`, unit: "metre" },
      }),
  });
  const [subject, object, ...wrongAnswers] = ["Xan", "Yor", "Zed", "Quil", "Vex"].map(node);
  const hops = [{ relation: "r", label, values: 1, complete: true, identifying: true }];
  const truth = create(ChainTruthSchema, { nodes: [subject, object], hops, trueAnswers: 1, wrongAnswers });
  const texts = [];
  for (const kind of DEFAULT_TYPES.map((type) => kindOf({ type }))) {
    for (const ask of [Ask.OBJECT, Ask.SUBJECT]) {
      const order = {
        kind,
        make: (await kind.maker()).make,
        ask,
        expected: expectedChoices(kind.type)[0],
        topicName: "things",
      };
      const made = makeQuestion(order, truth, settings, new Lexicon(settings));
      texts.push(made.text ?? `(${made})`);
    }
  }
  return `${label}: ${[...new Set(texts)].join(" | ")}`;
}

test("questions change only with TEMPLATES_VERSION", async () => {
  const lines = [];
  for (const labels of [...Object.keys(CURATED), ...UNCURATED.split("|")])
    lines.push(await wordings(labels.split("|")[0], false));
  for (const label of MEASURES.split("|")) lines.push(await wordings(label, true));

  const planner = await openPlanner();
  await planner.importFolder("world", writeWorld(scratch()));
  const settings = {
    graph: "world",
    seed: 1,
    rounds: 1,
    questions: 72,
    hops: [1, 2, 3],
    ask: [Ask.OBJECT, Ask.SUBJECT],
  };
  const [{ records }] = await planner.play(settings, () => verdictOf(false));
  await planner.close();
  lines.push(...records.map(({ question }) => JSON.stringify([question.prompt, question.expected])));
  expectGolden("questions", "TEMPLATES_VERSION", TEMPLATES_VERSION, lines);
});
