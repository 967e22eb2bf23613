import type { JSX } from "preact";
import type { ScheduleStatus } from "../../../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import { inConsoleWords } from "../flags.ts";
import { IDLE_MS, usePages, useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { DeleteButton } from "../ui/dialog-button.tsx";
import { Icon } from "../ui/icons.tsx";
import { Moment, Page, Pager, Table } from "../ui/page.tsx";
import { Callout, Empty, Loaded } from "../ui/states.tsx";
import { whenText } from "./when.tsx";

function ScheduleRow({ status, onChange }: { status: ScheduleStatus; onChange(): void }): JSX.Element {
  const { schedule, fromConfig, nextTime, lastHuntId, lastReason } = status;
  const { name, settings } = schedule!;
  const isOurs = !fromConfig && may("schedules", "setSchedule");
  return (
    <tr>
      <th scope="row">
        {isOurs ? <a href={LINKS.schedule(name)}>{name}</a> : name}
        <small>
          {settings!.target} · {settings!.suite ? `suite ${settings!.suite}` : settings!.graph}
          {fromConfig && " · set in the server's config"}
        </small>
      </th>
      <td>{whenText(schedule!)}</td>
      <td data-label="Next">
        <Moment time={nextTime} />
      </td>
      <td class="text" data-label="Last hunt">
        {lastHuntId ? <a href={LINKS.hunt(lastHuntId)}>{lastHuntId}</a> : <span class="soft">None yet</span>}
        {lastReason && <small class="wrong"> {inConsoleWords(lastReason)}</small>}
      </td>
      <td class="controls">
        {isOurs && (
          <DeleteButton name={name} quiet onSend={() => api.schedules.deleteSchedule({ name }).then(onChange)}>
            It starts no more hunts. Those that it has started are kept.
          </DeleteButton>
        )}
      </td>
    </tr>
  );
}

export function SchedulesPage(): JSX.Element {
  const pages = usePages();
  const query = useQuery(
    pages.token,
    (options) => api.schedules.listSchedules({ pageToken: pages.token }, options),
    () => IDLE_MS,
  );
  const add = may("schedules", "setSchedule") && (
    <a class="button primary" href={LINKS.schedule()}>
      <Icon name="plus" /> New schedule
    </a>
  );
  return (
    <Page title="Schedules" about="A schedule starts a hunt at set times, such as every night." actions={add}>
      <Loaded query={query}>
        {({ schedules, nextPageToken, firesHere }) => (
          <>
            {!firesHere && (
              <Callout tone="warning">
                This console runs without a server. Schedules are kept, but start hunts only while a HalluHunter server
                runs on the same data.
              </Callout>
            )}
            {schedules.length === 0 ? (
              <Empty
                icon="clock"
                title="No schedules yet"
                text="A nightly run of a suite, against a baseline, catches a drop by the morning."
              />
            ) : (
              <Table name="Schedules" columns={["Schedule", "When", "Next", "Last hunt", ""]}>
                {schedules.map((status) => (
                  <ScheduleRow key={status.schedule!.name} status={status} onChange={query.reload} />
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
