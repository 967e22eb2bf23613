import type { JSX } from "preact";
import { authorities } from "../../../../libs/domain/words.ts";
import type { GetGraphResponse } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { counted } from "../../../../libs/text/prose.ts";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import { useQuery } from "../hooks.ts";
import { questionsInAddress, questionsToAddress } from "../hunts/question-fields.tsx";
import { StartLink } from "../hunts/start-link.tsx";
import { LINKS } from "../links.ts";
import { DeleteButton } from "../ui/dialog-button.tsx";
import { Icon } from "../ui/icons.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { PagesRead } from "./pages.tsx";
import { Questions } from "./questions.tsx";
import { Sharing } from "./sharing.tsx";
import { Versions } from "./versions.tsx";

function HowRead({ found: { graph, mapping, leftOut } }: { found: GetGraphResponse }): JSX.Element {
  const { name } = graph!;
  const query = useQuery(name, (options) => api.graphs.listSections({ graph: name, withFacts: true }, options));
  return (
    <>
      <section class="panel">
        <h2>Its mapping</h2>
        <p class="soft">
          A mapping holds your choices on how files become facts. {!mapping && "This graph has none stored. "}
          To change them, bring the files again with New version.
        </p>
        {leftOut.length > 0 && <p>Left out of its imports: {leftOut.join(", ")}.</p>}
        {mapping && <pre>{mapping}</pre>}
      </section>
      <Loaded query={query}>{({ sections }) => <PagesRead sections={sections} />}</Loaded>
    </>
  );
}

function OwnActions({ name }: { name: string }): JSX.Element {
  const remove = (): Promise<void> =>
    api.hunts.deleteGraph({ graph: name }).then(() => location.assign(LINKS.graphs()));
  return (
    <>
      {may("hunts", "deleteGraph") && (
        <DeleteButton name={name} onSend={remove}>
          All its versions go, with its mapping. That is refused while a hunt or a suite uses one.
        </DeleteButton>
      )}
      {may("graphs", "importGraph") && (
        <a class="button" href={LINKS.bring(name)}>
          <Icon name="upload" /> New version
        </a>
      )}
    </>
  );
}

export function GraphPage({
  name,
  tab = "",
  choices,
}: {
  name: string;
  tab: string | undefined;
  choices: URLSearchParams;
}): JSX.Element {
  const query = useQuery(name, (options) =>
    api.graphs.getGraph({ graph: name, withMapping: true, withVersions: true }, options),
  );
  const graph = query.data?.graph;
  // A graph that another project shares is named "owner/graph".
  const isOwn = !name.includes("/");
  const questions = questionsInAddress(choices);
  const tabs = {
    "": "Questions",
    reading: "Reading",
    versions: "Versions",
    ...(isOwn && { sharing: "Sharing" }),
  };
  function content(found: GetGraphResponse): JSX.Element {
    if (tab === "reading") return <HowRead found={found} />;
    if (tab === "versions") return <Versions versions={[found.graph!, ...found.earlierVersions]} choices={choices} />;
    return tab === "sharing" ? <Sharing graph={name} /> : <Questions graph={found.graph!} choices={questions} />;
  }
  return (
    <Page
      title={name}
      parent={{ name: "Graphs", href: LINKS.graphs() }}
      about={
        graph &&
        `${counted(graph.facts, "fact")} · ${counted(graph.entities, "entity", "entities")} · ${counted(graph.relations, "relation")} · ${authorities.word(graph.authority)} authority · version ${graph.version}`
      }
      actions={
        graph && (
          <>
            {isOwn && <OwnActions name={name} />}
            <StartLink graph={graph.name} {...questionsToAddress(questions)} />
          </>
        )
      }
    >
      <nav class="tabs" aria-label="This graph">
        {Object.entries(tabs).map(([each, label]) => (
          <a key={each} href={LINKS.graph(name, each)} aria-current={each === tab ? "page" : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <Loaded query={query}>{content}</Loaded>
    </Page>
  );
}
