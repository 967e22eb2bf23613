import type { JSX } from "preact";
import { SuiteSource } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { Suite } from "../../../../libs/proto/halluhunter/evaluator/v1/suite_pb.ts";
import { everyPage } from "../../../../libs/rpc/pages.ts";
import { number } from "../../../../libs/text/prose.ts";
import { graphName } from "../../format.ts";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import { Baselines } from "../baselines/list.tsx";
import { useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { DeleteButton } from "../ui/dialog-button.tsx";
import { Icon } from "../ui/icons.tsx";
import { Moment, Page, Table } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";

const ORIGINS: Partial<Record<SuiteSource, string>> = {
  [SuiteSource.FIRST_ROUND]: "The first round of",
  [SuiteSource.FINDINGS]: "The findings of",
  [SuiteSource.SAME_FACTS]: "Other kinds about the findings of",
  [SuiteSource.CONTROL]: "Other facts than the findings of",
};

function SuiteRow({ suite, onChange }: { suite: Suite; onChange(): void }): JSX.Element {
  const { name, source, huntId } = suite.label!;
  return (
    <tr>
      <th scope="row">
        {name}
        <small>
          {huntId ? `${ORIGINS[source]} ${huntId}` : "A random draw"} · {graphName(suite.settings!.graph)}
        </small>
      </th>
      <td class="number" data-label="Questions">
        {number(suite.questions)}
      </td>
      <td class="soft">
        <Moment time={suite.createTime} />
      </td>
      <td class="controls">
        {may("hunts", "startHunt") && (
          <a class="button quiet" aria-label={`Run ${name}`} href={LINKS.start({ suite: name })}>
            <Icon name="play" /> Run
          </a>
        )}
        {may("suites", "deleteSuite") && (
          <DeleteButton name={name} quiet onSend={() => api.suites.deleteSuite({ name }).then(onChange)}>
            Its runs keep their questions, and can still be compared.
          </DeleteButton>
        )}
      </td>
    </tr>
  );
}

export function SuitesPage(): JSX.Element {
  const query = useQuery("", () => everyPage(api.suites.listSuites, (page) => page.suites));
  const freeze = may("suites", "createSuite") && (
    <a class="button primary" href={LINKS.drawSuite()}>
      <Icon name="plus" /> Freeze a suite
    </a>
  );
  return (
    <Page
      title="Suites"
      about="A suite is a fixed set of questions, so that its runs can be compared."
      actions={freeze}
    >
      <Loaded query={query}>
        {(suites) =>
          suites.length === 0 ? (
            <Empty icon="suite" title="No suites yet" text="Freeze one from a graph, or from a hunt's page." />
          ) : (
            <Table name="Suites" columns={["Suite", "#Questions", "Frozen", ""]}>
              {suites.map((suite) => (
                <SuiteRow key={suite.label!.name} suite={suite} onChange={query.reload} />
              ))}
            </Table>
          )
        }
      </Loaded>
      <Baselines />
    </Page>
  );
}
