import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { countsByReason } from "../../../../libs/collections.ts";
import { authorities } from "../../../../libs/domain/words.ts";
import type { Question } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Graph } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { expectedText, graphReference, number } from "../../format.ts";
import { api } from "../api.ts";
import { useQuery } from "../hooks.ts";
import { QuestionFields, readQuestions, USUAL_QUESTIONS } from "../hunts/question-fields.tsx";
import { StartLink } from "../hunts/start-link.tsx";
import { LINKS } from "../links.ts";
import { Form, Submit } from "../ui/form.tsx";
import { Page, Table } from "../ui/page.tsx";
import { Chain, QuestionCell } from "../ui/question.tsx";
import { Loaded } from "../ui/states.tsx";

const PREVIEWED = 24;

function Preview({ graph }: { graph: Graph }): JSX.Element {
  const [choices, setChoices] = useState(USUAL_QUESTIONS);
  const query = useQuery(JSON.stringify(choices), async (options) => {
    const settings = { ...choices, graph: graphReference(graph), questions: PREVIEWED };
    const questions: Question[] = [];
    let skipped: string[] = [];
    for await (const page of api.hunts.previewQuestions({ settings }, options)) {
      questions.push(...page.questions);
      skipped = countsByReason(page.skipped);
    }
    return { questions, skipped };
  });
  return (
    <>
      <Form name="Preview" class="panel form" onSend={(values) => setChoices(readQuestions(values))}>
        <QuestionFields graph={graph} start={USUAL_QUESTIONS} />
        <div class="actions">
          <Submit>Preview</Submit>
          <span class="soft">No target is asked.</span>
        </div>
      </Form>
      <Loaded query={query}>
        {({ questions, skipped }) => (
          <>
            <Table name="Questions" columns={["Question", "Expected", "Facts"]}>
              {questions.map((question) => (
                <tr key={question.id}>
                  <QuestionCell question={question} />
                  <td class="text" data-label="Expected">
                    {expectedText(question)}
                  </td>
                  <td>
                    <Chain facts={question.facts} />
                  </td>
                </tr>
              ))}
            </Table>
            {skipped.length > 0 && <p class="soft">Passed over as unfair: {skipped.join("; ")}.</p>}
          </>
        )}
      </Loaded>
    </>
  );
}

export function GraphPage({ name }: { name: string }): JSX.Element {
  const query = useQuery(name, (options) => api.graphs.getGraph({ graph: name, withMapping: true }, options));
  const graph = query.data?.graph;
  return (
    <Page
      title={name}
      parent={{ name: "Graphs", href: LINKS.graphs() }}
      about={
        graph &&
        `${number(graph.facts)} facts · ${number(graph.entities)} entities · ${number(graph.relations)} relations · ${authorities.word(graph.authority)} authority · version ${graph.version}`
      }
      actions={graph && <StartLink graph={graph.name} />}
    >
      <Loaded query={query}>
        {({ graph: found, mapping, leftOut }) => (
          <>
            {leftOut.length > 0 && <p class="soft">Left out of its imports: {leftOut.join(", ")}.</p>}
            {mapping && (
              <details>
                <summary>Its mapping</summary>
                <pre>{mapping}</pre>
              </details>
            )}
            <Preview graph={found!} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
