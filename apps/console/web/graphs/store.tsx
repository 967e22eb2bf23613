// The last step of bringing facts: an optional reader with its cost, and storing the graph.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { countsByReason } from "../../../../libs/collections.ts";
import { authorities } from "../../../../libs/domain/words.ts";
import { Authority } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { ImportGraphResponse, ReaderReport } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { everyPage } from "../../../../libs/rpc/pages.ts";
import { counted } from "../../../../libs/text/prose.ts";
import { amount } from "../../format.ts";
import { api } from "../api.ts";
import { LIVE_MS, useAction, useQuery } from "../hooks.ts";
import { StartLink } from "../hunts/start-link.tsx";
import { LINKS } from "../links.ts";
import { Input, Select } from "../ui/form.tsx";
import { choicesOf, LiveFields, Unfolding } from "../ui/live.tsx";
import { Callout, Refusal } from "../ui/states.tsx";
import { type Found, type ImportRequest, uploadParts } from "./files.ts";
import { Disagreements } from "./pages.tsx";
import { Notes } from "./reading.tsx";
import { Samples } from "./samples.tsx";

const NO_READER = "none";
const AUTHORITIES = choicesOf({ "": "Guess", own: "Own: never doubted", public: "Public: a target may dispute them" });

const useText = ({ calls, cost }: ReaderReport): string =>
  `${counted(calls, "call")}${cost === undefined ? ", with no price set" : `, costing ${amount(cost)}`}`;

function ReaderCost({ request, files }: { request: ImportRequest; files: Found[] }): JSX.Element {
  const dry = { ...request, options: { ...request.options, dryRun: true } } as ImportRequest;
  const { data, error } = useQuery(JSON.stringify(dry), (options) =>
    api.graphs.importGraph(uploadParts(dry, files), options),
  );
  if (error) return <Refusal error={error} />;
  return (
    <p role="status">
      {data ? `The reader would make about ${useText(data.reader!)}.` : "Counting the reader's calls…"}
    </p>
  );
}

function ReaderProgress({ name }: { name: string }): JSX.Element {
  const { data } = useQuery(
    name,
    (options) => api.graphs.getImportProgress({ name }, options),
    () => LIVE_MS,
  );
  return <p role="status">{data?.progress}</p>;
}

interface StoreProps {
  request: ImportRequest;
  files: Found[];
  /** Whether the newest preview found facts. */
  isReady: boolean;
  needsReader: boolean;
  onStored(result: ImportGraphResponse): void;
}

export function Store({ request, files, isReady, needsReader, onStored }: StoreProps): JSX.Element {
  const [{ reader = "", authority = "", calls = "" }, setChosen] = useState<Record<string, string>>({});
  const { data: targets = [] } = useQuery("", () => everyPage(api.targets.listTargets, (page) => page.targets));
  const action = useAction();
  const hasReader = reader !== "" && reader !== NO_READER;
  const whole = {
    ...request,
    authority: authorities.parse(authority) ?? Authority.UNSPECIFIED,
    options: { ...request.options, reader, ...(hasReader && calls && { budget: { calls: Number(calls) } }) },
  } as ImportRequest;
  const readers = [
    ...choicesOf({ "": "No new reading" }),
    ...targets.map(({ name, model }) => ({ value: name, label: `${name} (${model})` })),
    ...choicesOf({ [NO_READER]: "None, and forget earlier readings" }),
  ];
  return (
    <section class="panel form" aria-label="Store">
      <Unfolding title="Reader and authority" open={needsReader}>
        <LiveFields class="form" onSet={(key, value) => setChosen((old) => ({ ...old, [key]: value }))}>
          <Select
            label="Reader"
            name="reader"
            choices={readers}
            hint="A model that finds more facts in pages, and words a table's questions. It reads when you store."
          />
          {hasReader && <Input label="Most calls" name="calls" range={{ min: 1, max: 1e9 }} placeholder="No limit" />}
          <Select
            label="Authority"
            name="authority"
            choices={AUTHORITIES}
            hint="Whether these facts are your own truth."
          />
        </LiveFields>
      </Unfolding>
      {hasReader &&
        (action.busy ? <ReaderProgress name={request.name!} /> : <ReaderCost request={whole} files={files} />)}
      <Refusal error={action.error} />
      <div class="actions">
        <button
          type="button"
          class="button primary"
          disabled={!isReady && !hasReader}
          aria-busy={action.busy}
          onClick={() => action.run(async () => onStored(await api.graphs.importGraph(uploadParts(whole, files))))}
        >
          Store the graph
        </button>
      </div>
    </section>
  );
}

export function Stored({ result }: { result: ImportGraphResponse }): JSX.Element {
  const { graph, created, reader } = result;
  const { name, facts } = graph!;
  return (
    <>
      <Callout tone="success">
        {name} now has {counted(facts, "fact")}.
        {!created && " The same facts were stored before, so they keep their version."}
        {reader && ` The reader made ${useText(reader)} (${countsByReason(reader.counts).join("; ")}).`}
      </Callout>
      <div class="actions">
        <StartLink graph={name} />
        <a class="button" href={LINKS.graph(name)}>
          Preview its questions
        </a>
      </div>
      {result.sampleQuestions.length > 0 && <Samples report={result} />}
      <Disagreements found={result.disagreements} />
      <Notes report={result} />
    </>
  );
}
