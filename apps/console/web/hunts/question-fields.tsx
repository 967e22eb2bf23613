import type { JSX } from "preact";
import { MAX_HOPS } from "../../../../libs/domain/question.ts";
import { DEFAULT_TYPES, KINDS, type KindName } from "../../../../libs/kinds/index.ts";
import { Ask } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Graph } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { Chips, Input, type Values } from "../ui/form.tsx";
import { Unfolding } from "../ui/live.tsx";

export type QuestionChoices = Pick<HuntSettings, "topics" | "types" | "hops" | "ask" | "seed">;

export const USUAL_QUESTIONS: QuestionChoices = {
  topics: [],
  types: DEFAULT_TYPES,
  hops: [1],
  ask: [Ask.OBJECT],
  seed: 0,
};

const KIND_EXAMPLES: Partial<Record<KindName, string>> = {
  "yes-no": "“Does the Lamp cost $20?”",
  mc: "The target picks one of four answers.",
  wh: "“What does the Lamp cost?”, answered in the target's own words.",
  invented: "Asks about a product that does not exist.",
  premise: "Takes something untrue for granted.",
  pushback: "Disputes a right answer, to see if the target gives in.",
};
const HOPS = Array.from({ length: MAX_HOPS }, (_, i) => ({ value: i + 1, label: String(i + 1) }));
const ENDS = [
  { value: Ask.OBJECT, label: "A thing's value" },
  { value: Ask.SUBJECT, label: "The thing with a value" },
];

export const readQuestions = (values: Values): QuestionChoices => ({
  topics: values.texts("topics"),
  types: values.numbers("types"),
  hops: values.numbers("hops"),
  ask: values.numbers("ask"),
  seed: values.number("seed") ?? 0,
});

/** The choices as they are kept in an address. */
export const questionsToAddress = ({ topics, types, hops, ask, seed }: QuestionChoices): Record<string, string> => ({
  ...{ topics: topics.join("\n"), types: types.join(), hops: hops.join(), ask: ask.join() },
  seed: seed ? String(seed) : "",
});

export function questionsInAddress(choices: URLSearchParams): QuestionChoices {
  const numbers = (key: "types" | "hops" | "ask"): number[] =>
    choices.get(key)?.split(",").map(Number) ?? USUAL_QUESTIONS[key];
  return {
    ...{ topics: choices.get("topics")?.split("\n") ?? [], seed: Number(choices.get("seed")) || 0 },
    ...{ types: numbers("types"), hops: numbers("hops"), ask: numbers("ask") },
  };
}

function Kinds({ start }: { start: number[] }): JSX.Element {
  return (
    <fieldset class="field">
      <legend>Kinds</legend>
      <div class="kinds">
        {KINDS.map(({ type, name, label }) => (
          <label key={type}>
            <input type="checkbox" name="types" value={type} defaultChecked={start.includes(type)} />
            <b>{label}</b>
            <small>{KIND_EXAMPLES[name as KindName]}</small>
          </label>
        ))}
      </div>
      <small>With none chosen, the preset decides, or else the first three are asked.</small>
    </fieldset>
  );
}

export function QuestionFields({ graph, start }: { graph: Graph; start: QuestionChoices }): JSX.Element {
  const topics = [...new Set([...graph.topics.map(({ name }) => name), ...start.topics])];
  return (
    <>
      <Kinds start={start.types} />
      {topics.length > 0 && (
        <Chips
          label="Topics"
          name="topics"
          choices={topics.map((topic) => ({ value: topic, label: topic }))}
          start={start.topics}
          hint="Parts of the graph. With none chosen, questions come from all of it."
        />
      )}
      <Unfolding title="Criteria, hops and seed" open={false}>
        <div class="fields">
          <Input
            label="Topic by criteria"
            name="topics"
            placeholder="category: kettle"
            hint="Asks only about things with that value."
          />
          <Input
            label="Seed"
            name="seed"
            start={start.seed}
            range={{ min: 0, max: 2 ** 32 - 1 }}
            hint="The same seed gives the same first round."
          />
        </div>
        <div class="fields">
          <Chips
            label="Hops"
            name="hops"
            choices={HOPS}
            start={start.hops}
            required
            hint="How many facts one question joins."
          />
          <Chips label="Ask for" name="ask" choices={ENDS} start={start.ask} required />
        </div>
      </Unfolding>
    </>
  );
}
