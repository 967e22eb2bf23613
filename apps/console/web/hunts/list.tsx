import type { JSX } from "preact";
import type { ListHuntsResponse } from "../../../../libs/proto/halluhunter/evaluator/v1/evaluator_pb.ts";
import { number } from "../../../../libs/text/prose.ts";
import { api } from "../api.ts";
import { IDLE_MS, LIVE_MS, type Pages, type Query, useAction, usePages, useQuery } from "../hooks.ts";
import { Moment, Page, Pager, Table } from "../ui/page.tsx";
import { Empty, Loaded, Refusal } from "../ui/states.tsx";
import { Controls } from "./controls.tsx";
import { StartLink } from "./start-link.tsx";
import { Badges, HuntCell, isRunning, Progress } from "./status.tsx";

const PAGE_SIZE = 25;

export function useHunts(): { pages: Pages; query: Query<ListHuntsResponse> } {
  const pages = usePages();
  const query = useQuery(
    pages.token,
    (options) => api.hunts.listHunts({ pageSize: PAGE_SIZE, pageToken: pages.token }, options),
    ({ hunts }) => (hunts.some(isRunning) ? LIVE_MS : IDLE_MS),
  );
  return { pages, query };
}

export function HuntsPage(): JSX.Element {
  const { pages, query } = useHunts();
  const action = useAction();
  return (
    <Page
      title="Hunts"
      about="Each hunt asks one target, in rounds that aim at its weak spots. Its findings are the wrong replies."
      actions={<StartLink />}
    >
      <Refusal error={action.error} />
      <Loaded query={query}>
        {({ hunts, nextPageToken }) => (
          <>
            {hunts.length === 0 ? (
              <Empty icon="hunt" title="No hunts yet" text="Choose a target and a graph, and see what it gets wrong." />
            ) : (
              <Table name="Hunts" columns={["Hunt", "State", "#Questions", "#Findings", "Started", ""]}>
                {hunts.map((hunt) => (
                  <tr key={hunt.id}>
                    <HuntCell hunt={hunt} />
                    <td>
                      <Badges hunt={hunt} />
                    </td>
                    <td class="number" data-label="Questions">
                      <Progress hunt={hunt} />
                    </td>
                    <td class="number" data-label="Findings">
                      {number(hunt.findings)}
                    </td>
                    <td class="soft">
                      <Moment time={hunt.startTime} />
                    </td>
                    <td class="controls">
                      <Controls hunt={hunt} action={action} onChange={query.reload} compact />
                    </td>
                  </tr>
                ))}
              </Table>
            )}
            <Pager pages={pages} next={nextPageToken} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
