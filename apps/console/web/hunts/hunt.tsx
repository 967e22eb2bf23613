import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { storedResults } from "../../report/load.ts";
import { type Results as Figures, SummaryView } from "../../report/summary-view.tsx";
import { api } from "../api.ts";
import { useCell } from "../cell.ts";
import { inConsoleWords } from "../flags.ts";
import { IDLE_MS, LIVE_MS, useAction, useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { outbox } from "../review/outbox.ts";
import { HuntActions } from "../suites/hunt-actions.tsx";
import { MendView } from "../suites/mend.tsx";
import { Icon } from "../ui/icons.tsx";
import { momentText, Page } from "../ui/page.tsx";
import { Callout, Empty, Loaded, Refusal } from "../ui/states.tsx";
import { RaiseBudget } from "./budget.tsx";
import { Controls } from "./controls.tsx";
import { DownloadReport, Export } from "./export.tsx";
import { Records } from "./records.tsx";
import { StartLink } from "./start-link.tsx";
import { Badges, hasEnded, isInterrupted, isRunning, Progress, subjectOf, versionOf } from "./status.tsx";

/** The server's advice names flags. Here it names the console's controls. */
const reworded = ({ summary, gate }: Figures): Figures => ({
  summary: { ...summary, hunt: { ...summary.hunt!, reason: inConsoleWords(summary.hunt!.reason) } },
  gate: gate && { ...gate, checks: gate.checks.map((each) => ({ ...each, message: inConsoleWords(each.message) })) },
});

function Results({ hunt }: { hunt: Hunt }): JSX.Element {
  const { id } = hunt;
  const unsaved = useCell(outbox.saves).length;
  const query = useQuery(
    id,
    () => storedResults(api, id),
    ({ summary }) => (isRunning(summary.hunt!) ? 2 * LIVE_MS : undefined),
    `${versionOf(hunt)} ${unsaved}`,
  );
  // Memoised, so that frequent progress updates do not redraw the charts.
  const report = useMemo(
    () =>
      query.data && (
        <SummaryView {...reworded(query.data)}>
          <p class="soft">
            These are examples. <a href={LINKS.records(id, { verdict: "incorrect" })}>Search all the wrong answers</a>.
          </p>
        </SummaryView>
      ),
    [query.data],
  );
  const text = hasEnded(hunt) ? "It ended before any reply was judged." : "Figures come with the first verdicts.";
  return (
    <>
      <MendView hunt={hunt} />
      <Loaded query={query}>
        {({ summary }) => (summary.hunt!.judged > 0 ? report : <Empty icon="trend" title="No figures" text={text} />)}
      </Loaded>
    </>
  );
}

function Onward({ hunt: { id, findings } }: { hunt: Hunt }): JSX.Element {
  return (
    <>
      <StartLink like={id} />
      <a class="button" href={LINKS.compare({ b: id })}>
        <Icon name="compare" /> Compare
      </a>
      <a class={findings > 0 ? "button primary" : "button"} href={LINKS.review(id)}>
        <Icon name="review" /> Review findings
      </a>
    </>
  );
}

function about(hunt: Hunt): string {
  const started = `started ${momentText(hunt.startTime!)}${hunt.startedBy && ` by ${hunt.startedBy}`}`;
  return [hunt.manifest!.targetModel, subjectOf(hunt), started].join(" · ");
}

export function HuntPage({ id, showRecords }: { id: string; showRecords: boolean }): JSX.Element {
  const query = useQuery(
    id,
    async (options) => (await api.hunts.getHunt({ id }, options)).hunt!,
    (hunt) => (isRunning(hunt) ? LIVE_MS : IDLE_MS),
  );
  const [action, downloading] = [useAction(), useAction()];
  const found = query.data;
  return (
    <Page
      title={id}
      parent={{ name: "Hunts", href: LINKS.hunts() }}
      badge={<span role="status">{found && <Badges hunt={found} />}</span>}
      about={found && <>{about(found)}</>}
      actions={
        found && (
          <>
            <DownloadReport id={id} action={downloading} />
            <Export id={id} />
            {hasEnded(found) ? (
              <Onward hunt={found} />
            ) : (
              <Controls hunt={found} action={action} onChange={query.reload} />
            )}
          </>
        )
      }
    >
      <Refusal error={action.error ?? downloading.error} />
      <Loaded query={query}>
        {(hunt) => (
          <>
            {isInterrupted(hunt) && (
              <Callout tone="warning">
                The process that ran this hunt has stopped. Press Resume to go on from where it was.
              </Callout>
            )}
            {hunt.reason && (
              <Callout tone={hunt.state === HuntState.PAUSED ? "warning" : "info"}>
                {inConsoleWords(hunt.reason)}
              </Callout>
            )}
            {!hasEnded(hunt) && <Progress hunt={hunt} />}
            <div class="actions next-steps">
              {hasEnded(hunt) ? <HuntActions hunt={hunt} /> : <RaiseBudget hunt={hunt} onChange={query.reload} />}
            </div>
            <nav class="tabs" aria-label="This hunt">
              <a href={LINKS.hunt(id)} aria-current={showRecords ? undefined : "page"}>
                Results
              </a>
              <a href={LINKS.records(id)} aria-current={showRecords ? "page" : undefined}>
                Records
              </a>
            </nav>
            {showRecords ? <Records hunt={hunt} /> : <Results hunt={hunt} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
