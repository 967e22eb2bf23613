import type { JSX } from "preact";
import type { FactChange, Graph } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { counted, number } from "../../../../libs/text/prose.ts";
import { graphReference } from "../../format.ts";
import { api } from "../api.ts";
import { useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { Select } from "../ui/form.tsx";
import { momentText, Table } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";

const MAX_SHOWN = 300;

const kindOf = ({ gone, added }: FactChange): "added" | "gone" | "changed" =>
  gone.length === 0 ? "added" : added.length === 0 ? "gone" : "changed";
const TONES = { added: "success", gone: "danger", changed: "warning" };

function Changes({ before, after }: { before: string; after: string }): JSX.Element {
  const query = useQuery(`${before} ${after}`, async (options) => {
    const [counts, shown] = [{ changed: 0, added: 0, gone: 0 }, [] as FactChange[]];
    for await (const { changes } of api.graphs.diffGraphs({ before, after }, options)) {
      for (const change of changes) counts[kindOf(change)]++;
      shown.push(...changes.slice(0, MAX_SHOWN - shown.length));
    }
    return { counts, shown };
  });
  return (
    <Loaded query={query}>
      {({ counts: { changed, added, gone }, shown }) => (
        <>
          <p>
            {counted(changed, "value")} changed, {number(added)} added and {number(gone)} gone.
            {changed + added + gone > MAX_SHOWN && ` The first ${MAX_SHOWN} are shown.`}
            {shown.length === 0 && " The versions differ in something else, such as a weight or a wording."}
          </p>
          {shown.length > 0 && (
            <Table name="Changes" columns={["Fact", "Change", "Before", "After"]}>
              {shown.map((change, i) => (
                <tr key={i}>
                  <th scope="row">
                    {change.subject}
                    <small>{change.relation}</small>
                  </th>
                  <td>
                    <span class={`badge ${TONES[kindOf(change)]}`}>{kindOf(change)}</span>
                  </td>
                  <td data-label="Before">{change.gone.join("; ") || "–"}</td>
                  <td data-label="After">{change.added.join("; ") || "–"}</td>
                </tr>
              ))}
            </Table>
          )}
        </>
      )}
    </Loaded>
  );
}

/** `versions` has the latest first. */
export function Versions({ versions, choices }: { versions: Graph[]; choices: URLSearchParams }): JSX.Element {
  const [newest, previous] = versions as [Graph, Graph?];
  if (!previous)
    return (
      <Empty
        icon="compare"
        title="There is no earlier version"
        text="Store changed facts under this name, and their differences show here."
      />
    );
  const chosen = { before: choices.get("before") ?? previous.version, after: choices.get("after") ?? newest.version };
  const options = versions.map(({ version, importTime, facts }) => ({
    value: version,
    label: `${momentText(importTime!)} · ${counted(facts, "fact")} · ${version}`,
  }));
  const choose = (side: string) => (version: string) =>
    location.assign(LINKS.graph(newest.name, "versions", { ...chosen, [side]: version }));
  const [before, after] = [chosen.before, chosen.after].map((version) => graphReference({ ...newest, version }));
  return (
    <>
      <div class="fields">
        <Select label="Before" choices={options} start={chosen.before} onChoose={choose("before")} />
        <Select label="After" choices={options} start={chosen.after} onChoose={choose("after")} />
      </div>
      <Changes before={before!} after={after!} />
    </>
  );
}
