// The settings of a hunt, beside what they would cost. Starting a hunt and setting a schedule share it.
import { create } from "@bufbuild/protobuf";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { sleep } from "../../../../libs/async.ts";
import { Fairness, QuestionSettingsSchema } from "../../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { type HuntSettings, HuntSettingsSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Budget } from "../../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { estimate } from "../../../runtime/hunts/estimate.ts";
import { graphName } from "../../format.ts";
import { api } from "../api.ts";
import { useAction, useQuery } from "../hooks.ts";
import { Form, Input, Select, Values } from "../ui/form.tsx";
import { choicesOf } from "../ui/live.tsx";
import { Refusal } from "../ui/states.tsx";
import { BudgetFields, readBudget } from "./budget.tsx";
import { Cost } from "./cost.tsx";
import { GateFields, readGate } from "./gate-fields.tsx";
import { JudgeFields, readJudge } from "./judge-fields.tsx";
import { NoGraph, NoTarget, type Offer, type Source } from "./offer.tsx";
import { QuestionFields, readQuestions, USUAL_QUESTIONS } from "./question-fields.tsx";

/** The cost is counted once typing has stopped for this long. */
const TYPING_MS = 250;

const PRESETS: Record<string, { label: string; about: string }> = {
  "": { label: "Standard", about: "Plain questions, each with an instruction on how to answer." },
  assistant: { label: "Customer assistant", about: "Worded as customers type, in every kind that the graph supports." },
  paper: { label: "The paper's experiment", about: "Its search and judge, with 1,000 questions a round of each kind." },
};
const STRATEGIES = choicesOf({
  "": "As the preset",
  learned: "Learned",
  paper: "The paper's Algorithm 1",
  random: "Random",
});
const FAIRNESS = [
  { value: Fairness.STANDARD, label: "Standard" },
  { value: Fairness.STRICT, label: "Strict" },
  { value: Fairness.LENIENT, label: "Lenient" },
];

export interface Planned {
  settings: HuntSettings;
  budget: Budget | undefined;
}

/** `base` supplies the settings that have no field. */
function readPlan(values: Values, { suite, reference }: Source, base: HuntSettings): Planned {
  const common = {
    target: values.text("target"),
    judge: readJudge(values, base.judge),
    gate: readGate(values, base.gate),
  };
  const wording = base.questionSettings ?? create(QuestionSettingsSchema);
  const settings = suite
    ? create(HuntSettingsSchema, { ...common, suite: reference })
    : {
        ...{ ...base, ...common, ...readQuestions(values), graph: reference, suite: "" },
        ...{ preset: values.text("preset"), strategy: values.text("strategy") },
        ...{ rounds: values.number("rounds"), questions: values.number("questions") },
        questionSettings: { ...wording, fairness: values.number("fairness")! },
        // Use every review so far, not only those that an earlier hunt pinned.
        reviews: undefined,
      };
  return { settings, budget: readBudget(values) };
}

function Part({ title, about, children }: { title: string; about?: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="panel form" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {about && <p class="soft">{about}</p>}
      </header>
      {children}
    </section>
  );
}

function SizeFields({ start }: { start: HuntSettings }): JSX.Element {
  const questions = start.preset === "paper" ? "As the preset" : "60";
  return (
    <div class="fields tight">
      <Input
        label="Rounds"
        name="rounds"
        start={start.rounds}
        placeholder="6"
        range={{ min: 1, max: 1000 }}
        hint="The first is random, and measures accuracy."
      />
      <Input
        label="Questions a round"
        name="questions"
        start={start.questions}
        placeholder={questions}
        range={{ min: 1, max: 1_000_000 }}
        hint="Each is a call to the target."
      />
      <Select
        label="Strategy"
        name="strategy"
        choices={STRATEGIES}
        start={start.strategy}
        hint="How later rounds follow up the errors."
      />
      <Select
        label="Fairness"
        name="fairness"
        choices={FAIRNESS}
        start={start.questionSettings?.fairness}
        hint="How wary to be of facts that the graph may lack."
      />
    </div>
  );
}

function sourceOf(sources: Source[], { suite, graph }: HuntSettings): Source | undefined {
  const named = (value: string): Source | undefined => sources.find((each) => each.value === value);
  return suite ? named(`suite ${suite}`) : (named(graph) ?? named(graphName(graph)));
}

interface HuntFormProps {
  name: string;
  confirm: string;
  offer: Offer;
  start: Planned;
  onSend(plan: Planned, values: Values): Promise<void>;
  /** The fields that come before the hunt's own. */
  children: ComponentChildren;
}

function Settings({
  name,
  confirm,
  offer: { targets, sources, baselines },
  start,
  onSend,
  children,
}: HuntFormProps): JSX.Element {
  const first = sourceOf(sources, start.settings);
  const [source, setSource] = useState(first ?? sources[0]!);
  const [preset, setPreset] = useState(start.settings.preset);
  // Settings that were chosen for one graph or preset would mislead with another.
  const isAsStarted = (!first || source === first) && preset === start.settings.preset;
  const usual = { ...USUAL_QUESTIONS, preset, ...(preset === "assistant" && { types: [] }) };
  const base = isAsStarted ? start.settings : create(HuntSettingsSchema, usual);
  const version = `${source.value} ${preset}`;

  const host = useRef<HTMLDivElement>(null);
  const [plan, setPlan] = useState<Planned>();
  const read = (): void => setPlan(readPlan(new Values(host.current!.querySelector("form")!), source, base));
  useLayoutEffect(read, [version]);
  const asked = plan && { ...plan.settings, gate: undefined };
  const cost = useQuery(JSON.stringify(asked ?? ""), async ({ signal }) => {
    await sleep(TYPING_MS, signal);
    return asked && !signal.aborted ? estimate(api, asked, [asked.target]) : undefined;
  });
  const action = useAction();
  const isCounting = !cost.data && !cost.error;
  return (
    <div ref={host} onInput={read}>
      <Form
        name={name}
        class="with-aside"
        onSend={(values) => action.run(() => onSend(readPlan(values, source, base), values))}
      >
        <div class="form">
          <Part title="Who is asked, and about what">
            <div class="fields">
              <Select
                label="Target"
                name="target"
                start={start.settings.target}
                choices={targets}
                hint="The model or assistant under test."
              />
              <Select
                label="Graph or suite"
                choices={sources}
                start={source.value}
                onChoose={(chosen) => setSource(sources.find(({ value }) => value === chosen)!)}
                hint="A graph gives new questions, and a suite always the same."
              />
            </div>
            {children}
          </Part>
          {source.graph && (
            <Part title="Questions">
              <Select
                label="Preset"
                name="preset"
                choices={Object.entries(PRESETS).map(([value, { label }]) => ({ value, label }))}
                start={preset}
                onChoose={setPreset}
                hint={PRESETS[preset]?.about}
              />
              <div class="form" key={version}>
                <QuestionFields graph={source.graph} start={base} />
                <SizeFields start={base} />
              </div>
            </Part>
          )}
          <Part title="Budget" about="The hunt pauses when one of these is spent. You can then raise it and go on.">
            <BudgetFields start={start.budget} blank="No limit" />
          </Part>
          <Part title="Judge" about="It decides whether a reply is right.">
            <JudgeFields key={preset} targets={targets} start={base.judge} />
          </Part>
          <Part title="Gate" about="The limits that make a hunt pass or fail. With none, it only reports.">
            <GateFields baselines={baselines} start={start.settings.gate} />
          </Part>
        </div>
        <aside class="panel form cost" aria-label="Calls and cost" aria-busy={isCounting}>
          <h2>Calls and cost</h2>
          {isCounting && <p class="soft">Counting…</p>}
          {cost.data && <Cost estimate={cost.data} budget={plan?.budget} />}
          <Refusal error={action.error ?? cost.error} />
          <div class="actions">
            <button type="submit" class="button primary" disabled={isCounting} aria-busy={action.busy}>
              {confirm}
            </button>
          </div>
        </aside>
      </Form>
    </div>
  );
}

export function HuntForm(props: HuntFormProps): JSX.Element {
  if (props.offer.targets.length === 0) return <NoTarget />;
  return props.offer.sources.length === 0 ? <NoGraph /> : <Settings {...props} />;
}
