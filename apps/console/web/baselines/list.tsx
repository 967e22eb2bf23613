import type { JSX } from "preact";
import { everyPage } from "../../../../libs/rpc/pages.ts";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import { useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { DeleteButton } from "../ui/dialog-button.tsx";
import { Moment, Table } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";

export function Baselines(): JSX.Element {
  const query = useQuery("", () => everyPage(api.gates.listBaselines, (page) => page.baselines));
  return (
    <>
      <header class="subhead">
        <h2>Baselines</h2>
        <p class="soft">
          A baseline is an approved run. A later run of the same questions fails its gate if it drops from it.
        </p>
      </header>
      <Loaded query={query}>
        {(baselines) =>
          baselines.length === 0 ? (
            <Empty
              icon="flag"
              title="No baselines yet"
              text="Run a suite. An operator can then choose Approve as baseline on the hunt's page."
            />
          ) : (
            <Table name="Baselines" columns={["Baseline", "Hunt", "Approved", ""]}>
              {baselines.map(({ name, note, huntId, approvedBy, approveTime }) => (
                <tr key={name}>
                  <th scope="row">
                    {name}
                    <small>{note}</small>
                  </th>
                  <td data-label="Hunt">
                    <a href={LINKS.hunt(huntId)}>{huntId}</a>
                  </td>
                  <td class="soft">
                    <Moment time={approveTime} />
                    {approvedBy && ` by ${approvedBy}`}
                  </td>
                  <td class="controls">
                    {may("gates", "deleteBaseline") && (
                      <DeleteButton
                        name={name}
                        quiet
                        onSend={() => api.gates.deleteBaseline({ name }).then(query.reload)}
                      >
                        Its hunt is kept. A gate that names this baseline can no longer start.
                      </DeleteButton>
                    )}
                  </td>
                </tr>
              ))}
            </Table>
          )
        }
      </Loaded>
    </>
  );
}
