// A few questions from a graph that was just imported, made by the same rules as a hunt's.
import { create } from "@bufbuild/protobuf";
import { Lexicon } from "../../../libs/english/wording/lexicon.ts";
import { findKind } from "../../../libs/kinds/index.ts";
import { makeQuestion } from "../../../libs/kinds/make.ts";
import { Ask, QuestionType } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Fairness, QuestionSettingsSchema } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { ChainTruthSchema, LookUpSchema, Need } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { drawChains } from "../chains/draw.ts";
import { lookUp } from "../chains/look-up.ts";
import { studyOf } from "../chains/study.ts";
import type { Graph } from "../graph/graph.ts";
import { factMessage } from "../graph/messages.ts";
import type { Slice } from "../topics/slice.ts";

const SAMPLES = 5;
const FACTS_TRIED = 100;

type Sample = { text: string; expected: string };

/** Asks a fact as a WH question if that is fair, and otherwise as a true Yes/No one. */
export async function questionMaker(graph: Graph): Promise<(fact: number) => Sample | undefined> {
  const settings = create(QuestionSettingsSchema, { fairness: Fairness.STANDARD });
  const lexicon = new Lexicon(settings);
  const orders = await Promise.all(
    [QuestionType.WH, QuestionType.YES_NO].map(async (type) => {
      const kind = findKind(type)!;
      return { kind, make: (await kind.maker()).make, ask: Ask.OBJECT, expected: kind.choices[0] ?? "", topicName: "" };
    }),
  );
  return (fact) => {
    const request = create(LookUpSchema, { facts: [factMessage(graph, fact)], ask: Ask.OBJECT });
    const truth = create(ChainTruthSchema, lookUp(studyOf(graph), request, settings.fairness));
    const question = orders
      .map((order) => makeQuestion(order, truth, settings, lexicon))
      .find((made) => typeof made !== "string");
    return question && { text: question.text, expected: question.expected };
  };
}

/** They differ in relation where they can. */
export async function sampleQuestions(slice: Slice, count = SAMPLES): Promise<Sample[]> {
  const { graph } = slice;
  const ask = await questionMaker(graph);
  const draw = {
    hops: 1,
    need: Need.UNSPECIFIED,
    subjects: [],
    relations: [],
    inTurn: false,
    seed: "sample",
    offset: 0,
  };
  const facts = drawChains(slice, { ...draw, count: FACTS_TRIED }, Fairness.STANDARD).chains.flat();
  const relations = facts.map((fact) => graph.content.predicates[fact]);
  const isRepeat = (fact: number): number =>
    Number(relations.indexOf(graph.content.predicates[fact]) < facts.indexOf(fact));
  const samples = [];
  for (const fact of facts.toSorted((a, b) => isRepeat(a) - isRepeat(b))) {
    const sample = ask(fact);
    if (sample && samples.push(sample) === count) break;
  }
  return samples;
}
