import { create } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import {
  type Hunt,
  type HuntSettings,
  HuntSettingsSchema,
} from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Suite } from "../../../../libs/proto/halluhunter/evaluator/v1/suite_pb.ts";
import type { Graph } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import type { Target } from "../../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { everyPage } from "../../../../libs/rpc/pages.ts";
import { graphReference, number } from "../../format.ts";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import { useAction, useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { Form, Input, Select, Submit, type Values } from "../ui/form.tsx";
import { Page } from "../ui/page.tsx";
import { Callout, Empty, Loaded, Refusal } from "../ui/states.tsx";
import { QuestionFields, readQuestions, USUAL_QUESTIONS } from "./question-fields.tsx";

const STRATEGIES = [
  { value: "learned", label: "Learned" },
  { value: "paper", label: "The paper's Algorithm 1" },
  { value: "random", label: "Random" },
];

/** Where a hunt's questions come from. */
type SourceOption = { value: string; label: string } & ({ graph: Graph } | { suite: Suite });

interface Offer {
  targets: Target[];
  sources: SourceOption[];
  /** The hunt whose settings are the starting point. */
  like: Hunt | undefined;
}

const graphSource = (graph: Graph, label = graph.name): SourceOption => ({
  graph,
  value: graphReference(graph),
  label: `${label} (${number(graph.facts)} facts)`,
});

const suiteSource = (suite: Suite): SourceOption => ({
  suite,
  value: suite.label!.name,
  label: `Suite ${suite.label!.name} (${number(suite.questions)} questions)`,
});

async function loadOffer(likeId: string | null): Promise<Offer> {
  const [targets, graphs, suites, like] = await Promise.all([
    everyPage(api.targets.listTargets, (page) => page.targets),
    everyPage(api.graphs.listGraphs, (page) => page.graphs),
    everyPage(api.suites.listSuites, (page) => page.suites),
    likeId ? api.hunts.getHunt({ id: likeId }).then(({ hunt }) => hunt) : undefined,
  ]);
  const sources = [...graphs.map((graph) => graphSource(graph)), ...suites.map(suiteSource)];
  const pinned = like?.manifest?.settings?.graph;
  if (pinned && !sources.some(({ value }) => value === pinned)) {
    sources.push(graphSource((await api.graphs.getGraph({ graph: pinned })).graph!, pinned));
  }
  return { targets, sources, like };
}

function readSettings(values: Values, source: SourceOption, earlier: HuntSettings | undefined): HuntSettings {
  const target = values.text("target");
  if ("suite" in source) {
    return create(HuntSettingsSchema, { target, suite: source.value, judge: earlier?.judge, gate: earlier?.gate });
  }
  return {
    ...(earlier ?? create(HuntSettingsSchema)),
    ...readQuestions(values),
    // Use every review so far, not only those that the earlier hunt pinned.
    reviews: undefined,
    ...{ target, graph: source.value, strategy: values.text("strategy") },
    ...{ rounds: values.number("rounds"), questions: values.number("questions") },
  };
}

/** `crypto.randomUUID` needs https or localhost, which a private network may lack. */
const newRequestId = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

function StartForm({ offer: { targets, sources, like }, graph }: { offer: Offer; graph: string | null }): JSX.Element {
  const settings = like?.manifest?.settings;
  const wanted = settings?.suite || settings?.graph;
  const [source, setSource] = useState(
    sources.find((each) => each.value === wanted || ("graph" in each && each.graph.name === graph)) ?? sources[0]!,
  );
  // Hidden settings are copied from the earlier hunt only if the graph or suite is unchanged.
  const earlier = source.value === wanted ? settings : undefined;
  // An idempotency key: resubmitting after a lost response does not start a second hunt.
  const [requestId] = useState(newRequestId);
  const action = useAction();
  const start = (values: Values): void =>
    action.run(async () => {
      const request = { id: values.text("id"), requestId, settings: readSettings(values, source, earlier) };
      location.hash = LINKS.hunt((await api.hunts.startHunt(request)).hunt!.id);
    });
  return (
    <Form name="New hunt" class="form narrow" onSend={start}>
      {earlier && <Callout tone="info">The judge, wording and gate are those of {like!.id}.</Callout>}
      <section class="panel form">
        <h2>Who is asked, and about what</h2>
        <div class="fields">
          <Select
            label="Target"
            name="target"
            start={settings?.target}
            choices={targets.map(({ name, model }) => ({ value: name, label: model ? `${name} (${model})` : name }))}
          />
          <Select
            label="Graph or suite"
            choices={sources}
            start={source.value}
            onChoose={(chosen) => setSource(sources.find(({ value }) => value === chosen)!)}
          />
        </div>
        <Input label="Name" name="id" maxLength={100} hint="Left blank, it is made from the date." />
      </section>
      {"graph" in source && (
        <>
          <section class="panel form" key={source.value}>
            <h2>Questions</h2>
            <QuestionFields graph={source.graph} start={earlier ?? USUAL_QUESTIONS} />
          </section>
          <section class="panel form">
            <h2>Search</h2>
            <div class="fields">
              <Input
                label="Rounds"
                name="rounds"
                start={settings?.rounds ?? 6}
                range={{ min: 1, max: 1000 }}
                hint="Round 0, which is random, counts."
              />
              <Input
                label="Questions a round"
                name="questions"
                start={settings?.questions ?? 60}
                range={{ min: 1, max: 1_000_000 }}
                hint="Each is a call to the target."
              />
              <Select
                label="Strategy"
                name="strategy"
                choices={STRATEGIES}
                start={settings?.strategy}
                hint="How later rounds choose."
              />
            </div>
          </section>
        </>
      )}
      <Refusal error={action.error} />
      <div class="actions">
        <Submit busy={action.busy}>Start the hunt</Submit>
      </div>
    </Form>
  );
}

export function StartPage({ choices }: { choices: URLSearchParams }): JSX.Element {
  const query = useQuery("", () => loadOffer(choices.get("like")));
  function show(offer: Offer): JSX.Element {
    if (!may("hunts", "startHunt")) {
      return (
        <Empty
          icon="alert"
          title="Your role cannot start hunts"
          text="They spend a target's budget. Ask an operator."
        />
      );
    }
    if (offer.targets.length === 0) {
      const text = 'Declare one under "targets" in the config, or with --base-url and --model, and restart the server.';
      return <Empty icon="hunt" title="This server has no target" text={text} />;
    }
    if (offer.sources.length > 0) return <StartForm offer={offer} graph={choices.get("graph")} />;
    return (
      <Empty icon="graph" title="There is no graph to ask about" text="Questions are made from a graph's facts.">
        <a class="button primary" href={LINKS.bring()}>
          Bring facts
        </a>
      </Empty>
    );
  }
  return (
    <Page title="New hunt" parent={{ name: "Hunts", href: LINKS.hunts() }}>
      <Loaded query={query}>{show}</Loaded>
    </Page>
  );
}
