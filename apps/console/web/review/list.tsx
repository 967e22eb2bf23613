import type { JSX } from "preact";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { number } from "../../../../libs/text/prose.ts";
import { api } from "../api.ts";
import { useCell } from "../cell.ts";
import { IDLE_MS, useQuery } from "../hooks.ts";
import { useHunts } from "../hunts/list.tsx";
import { HuntCell, isRunning } from "../hunts/status.tsx";
import { LINKS } from "../links.ts";
import { Moment, Page, Pager, Table } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { outbox } from "./outbox.ts";
import { Reviewed } from "./page.tsx";

function Row({ hunt }: { hunt: Hunt }): JSX.Element {
  const unsaved = useCell(outbox.saves).filter(({ record }) => record.huntId === hunt.id).length;
  const { data, error } = useQuery(
    hunt.id,
    (options) => api.reviews.countReviews({ huntId: hunt.id }, options),
    () => (isRunning(hunt) ? IDLE_MS : undefined),
    `${hunt.state} ${unsaved}`,
  );
  return (
    <tr>
      <HuntCell hunt={hunt} href={LINKS.review(hunt.id)} />
      <td class="number" data-label="To review">
        {data ? number(data.unreviewed) : error ? "–" : "…"}
      </td>
      <td>{!!data?.queued && <Reviewed queued={data.queued} reviewed={data.queued - data.unreviewed} />}</td>
      <td class="soft">
        <Moment time={hunt.startTime} />
      </td>
    </tr>
  );
}

export function QueuesPage(): JSX.Element {
  const { pages, query } = useHunts();
  return (
    <Page
      title="Review"
      about="Check a hunt's findings. Its figures follow, and later hunts learn from what you decide."
    >
      <Loaded query={query}>
        {({ hunts, nextPageToken }) =>
          hunts.length === 0 ? (
            <Empty icon="review" title="Nothing to review" text="Findings come here once a hunt has made some." />
          ) : (
            <>
              <Table name="Review queues" columns={["Hunt", "#To review", "Progress", "Started"]}>
                {hunts.map((hunt) => (
                  <Row key={hunt.id} hunt={hunt} />
                ))}
              </Table>
              <Pager pages={pages} next={nextPageToken} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
