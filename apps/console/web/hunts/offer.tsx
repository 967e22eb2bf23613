// What a hunt can be made from on this server.
import type { JSX } from "preact";
import type { Baseline } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { Suite } from "../../../../libs/proto/halluhunter/evaluator/v1/suite_pb.ts";
import type { Graph } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { everyPage } from "../../../../libs/rpc/pages.ts";
import { number } from "../../../../libs/text/prose.ts";
import { api } from "../api.ts";
import { LINKS } from "../links.ts";
import type { Choice } from "../ui/form.tsx";
import { Empty } from "../ui/states.tsx";

/** Where a hunt's questions come from. */
export type Source = { value: string; label: string; reference: string; graph?: Graph; suite?: Suite };

export interface Offer {
  targets: Choice[];
  sources: Source[];
  baselines: Baseline[];
}

const graphSource = (graph: Graph, reference = graph.name): Source => ({
  ...{ graph, reference, value: reference },
  label: `${reference} (${number(graph.facts)} facts)`,
});

const suiteSource = (suite: Suite): Source => ({
  ...{ suite, reference: suite.label!.name, value: `suite ${suite.label!.name}` },
  label: `Suite ${suite.label!.name} (${number(suite.questions)} questions)`,
});

/** `pinned` is a "name@version" to offer beside each graph's newest version. */
export async function loadOffer(pinned = ""): Promise<Offer> {
  const [targets, graphs, suites, baselines] = await Promise.all([
    everyPage(api.targets.listTargets, (page) => page.targets),
    everyPage(api.graphs.listGraphs, (page) => page.graphs),
    everyPage(api.suites.listSuites, (page) => page.suites),
    everyPage(api.gates.listBaselines, (page) => page.baselines),
  ]);
  const sources = [...graphs.map((graph) => graphSource(graph)), ...suites.map(suiteSource)];
  if (pinned.includes("@") && !graphs.some(({ name, version }) => pinned === `${name}@${version}`))
    sources.push(graphSource((await api.graphs.getGraph({ graph: pinned })).graph!, pinned));
  const label = (name: string, model: string): string => (model ? `${name} (${model})` : name);
  return {
    targets: targets.map(({ name, model }) => ({ value: name, label: label(name, model) })),
    sources,
    baselines,
  };
}

export function NoGraph(): JSX.Element {
  return (
    <Empty icon="graph" title="There is no graph to ask about" text="Questions are made from a graph's facts.">
      <a class="button primary" href={LINKS.bring()}>
        Bring facts
      </a>
    </Empty>
  );
}

export function NoTarget(): JSX.Element {
  const text =
    "A target is the model or assistant that is asked. Whoever runs this server declares them in its config.";
  return <Empty icon="hunt" title="This server has no target" text={text} />;
}
