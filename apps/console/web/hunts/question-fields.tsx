import type { JSX } from "preact";
import { MAX_HOPS } from "../../../../libs/domain/question.ts";
import { asks } from "../../../../libs/domain/words.ts";
import { DEFAULT_TYPES, KINDS } from "../../../../libs/kinds/index.ts";
import { Ask } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Graph } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { Chips, Input, type Values } from "../ui/form.tsx";

export type QuestionChoices = Pick<HuntSettings, "topics" | "types" | "hops" | "ask" | "seed">;

export const USUAL_QUESTIONS: QuestionChoices = {
  topics: [],
  types: DEFAULT_TYPES,
  hops: [1],
  ask: [Ask.OBJECT],
  seed: 0,
};

export const readQuestions = (values: Values): QuestionChoices => ({
  topics: values.texts("topics"),
  types: values.numbers("types"),
  hops: values.numbers("hops"),
  ask: values.numbers("ask"),
  seed: values.number("seed") ?? 0,
});

export function QuestionFields({ graph, start }: { graph: Graph; start: QuestionChoices }): JSX.Element {
  const topics = [...new Set([...graph.topics.map(({ name }) => name), ...start.topics])];
  const hops = Array.from({ length: MAX_HOPS }, (_, i) => ({ value: i + 1, label: String(i + 1) }));
  const types = KINDS.map(({ type, label }) => ({ value: type, label }));
  const ends = asks.values.map((value) => ({ value, label: `The ${asks.word(value)}` }));
  return (
    <>
      {topics.length > 0 && (
        <Chips
          label="Topics"
          name="topics"
          choices={topics.map((topic) => ({ value: topic, label: topic }))}
          start={start.topics}
          hint="With none chosen, questions come from the whole graph."
        />
      )}
      <div class="fields loose">
        <Chips label="Types" name="types" choices={types} start={start.types} required />
        <Chips label="Hops" name="hops" choices={hops} start={start.hops} required />
        <Chips label="Ask for" name="ask" choices={ends} start={start.ask} required />
      </div>
      <div class="fields">
        <Input label="Topic by criteria" name="topics" placeholder="occupation: emperor" hint="Optional." />
        <Input
          label="Seed"
          name="seed"
          start={start.seed}
          range={{ min: 0, max: 2 ** 32 - 1 }}
          hint="The same seed gives the same round 0."
        />
      </div>
    </>
  );
}
