import type { JSX } from "preact";
import { countsByReason } from "../../../../libs/collections.ts";
import type { Question } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Graph } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { expectedText, graphReference } from "../../format.ts";
import { api } from "../api.ts";
import { useQuery } from "../hooks.ts";
import { type QuestionChoices, QuestionFields, questionsToAddress, readQuestions } from "../hunts/question-fields.tsx";
import { LINKS } from "../links.ts";
import { Form, Submit } from "../ui/form.tsx";
import { Table } from "../ui/page.tsx";
import { Chain, QuestionCell } from "../ui/question.tsx";
import { Loaded } from "../ui/states.tsx";

const PREVIEWED = 24;

export function Questions({ graph, choices }: { graph: Graph; choices: QuestionChoices }): JSX.Element {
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
      <Form
        name="Preview"
        class="panel form"
        onSend={(values) => location.assign(LINKS.graph(graph.name, "", questionsToAddress(readQuestions(values))))}
      >
        <QuestionFields graph={graph} key={JSON.stringify(choices)} start={choices} />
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
