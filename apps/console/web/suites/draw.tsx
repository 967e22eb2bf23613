import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Graph } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { everyPage } from "../../../../libs/rpc/pages.ts";
import { api } from "../api.ts";
import { useAction, useQuery } from "../hooks.ts";
import { NoGraph } from "../hunts/offer.tsx";
import { QuestionFields, readQuestions, USUAL_QUESTIONS } from "../hunts/question-fields.tsx";
import { LINKS } from "../links.ts";
import { Form, Input, Select, Submit, type Values } from "../ui/form.tsx";
import { choicesOf, NAME_FIELD } from "../ui/live.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded, Refusal } from "../ui/states.tsx";

const WORDINGS = choicesOf({ "": "Plain, with an instruction", assistant: "As customers type" });

function DrawForm({ graphs }: { graphs: Graph[] }): JSX.Element {
  const [graph, setGraph] = useState(graphs[0]!);
  const action = useAction();
  const freeze = (values: Values): void =>
    action.run(async () => {
      const settings = {
        ...readQuestions(values),
        graph: graph.name,
        preset: values.text("preset"),
        questions: values.number("questions"),
      };
      await api.suites.createSuite({ name: values.text("name"), settings });
      location.hash = LINKS.suites();
    });
  return (
    <Form name="Freeze a suite" class="panel form narrow" onSend={freeze}>
      <div class="fields">
        <Input label="Name" name="name" required {...NAME_FIELD} hint="With no spaces." />
        <Select
          label="Graph"
          choices={graphs.map(({ name }) => ({ value: name, label: name }))}
          onChoose={(chosen) => setGraph(graphs.find(({ name }) => name === chosen)!)}
        />
      </div>
      <div class="fields">
        <Input
          label="Questions"
          name="questions"
          placeholder="1000"
          range={{ min: 1, max: 100_000 }}
          hint="1,000 are enough to notice a drop of five points."
        />
        <Select label="Wording" name="preset" choices={WORDINGS} />
      </div>
      <QuestionFields key={graph.name} graph={graph} start={USUAL_QUESTIONS} />
      <Refusal error={action.error} />
      <div class="actions">
        <Submit busy={action.busy}>Freeze</Submit>
        <span class="soft">No target is asked.</span>
      </div>
    </Form>
  );
}

export function DrawSuitePage(): JSX.Element {
  const query = useQuery("", () => everyPage(api.graphs.listGraphs, (page) => page.graphs));
  return (
    <Page
      title="Freeze a suite"
      parent={{ name: "Suites", href: LINKS.suites() }}
      about="Draws questions at random, and keeps them. To keep a hunt's questions, use Freeze a suite on its page."
    >
      <Loaded query={query}>{(graphs) => (graphs.length > 0 ? <DrawForm graphs={graphs} /> : <NoGraph />)}</Loaded>
    </Page>
  );
}
