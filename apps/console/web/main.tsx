import { type JSX, render } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { ChartHost } from "../report/chart.tsx";
import { CommandFlags } from "../report/finding.tsx";
import { finishSignIn, RequireSignIn } from "./access/sign-in.tsx";
import { readAddress, usePlace } from "./address.ts";
import { project, ROOT } from "./api.ts";
import { ComparePage } from "./compare.tsx";
import { BringPage } from "./graphs/bring.tsx";
import { GraphPage } from "./graphs/graph.tsx";
import { GraphsPage } from "./graphs/list.tsx";
import { HomePage } from "./home.tsx";
import { HuntPage } from "./hunts/hunt.tsx";
import { HuntsPage } from "./hunts/list.tsx";
import { RecordPage } from "./hunts/record.tsx";
import { StartPage } from "./hunts/start.tsx";
import { LINKS, type Place } from "./links.ts";
import { QueuesPage } from "./review/list.tsx";
import { ReviewPage } from "./review/page.tsx";
import { SchedulePage } from "./schedules/edit.tsx";
import { SchedulesPage } from "./schedules/list.tsx";
import { Shell } from "./shell.tsx";
import { SpendingPage } from "./spending.tsx";
import { DrawSuitePage } from "./suites/draw.tsx";
import { SuitesPage } from "./suites/list.tsx";
import { TrendsPage } from "./trends/page.tsx";
import { LiveChart } from "./ui/chart.tsx";
import { Page } from "./ui/page.tsx";
import { Empty, Failure } from "./ui/states.tsx";

/** The section of the navigation that a page without one belongs to. */
const PARENTS: Record<string, string> = { start: "hunts", bring: "graphs" };

await finishSignIn();
readAddress();

function pageAt({ path: [section = "", name, tab, ...rest], choices }: Place): JSX.Element {
  switch (section) {
    case "":
      return <HomePage />;
    case "hunts":
      if (name && rest.length > 0) return <RecordPage id={name} place={rest} />;
      return name ? <HuntPage key={name} id={name} showRecords={tab === "records"} /> : <HuntsPage />;
    case "start":
      return <StartPage key={String(choices)} choices={choices} />;
    case "review":
      return name ? <ReviewPage key={name} id={name} /> : <QueuesPage />;
    case "trends":
      return <TrendsPage choices={choices} />;
    case "compare":
      return <ComparePage choices={choices} />;
    case "graphs":
      return name ? <GraphPage key={name} name={name} tab={tab} choices={choices} /> : <GraphsPage />;
    case "bring":
      return <BringPage key={String(choices)} name={choices.get("name")} />;
    case "suites":
      return name ? <DrawSuitePage /> : <SuitesPage />;
    case "schedules":
      return name ? <SchedulePage key={String(choices)} name={choices.get("name")} /> : <SchedulesPage />;
    case "spending":
      return <SpendingPage month={choices.get("month") ?? ""} />;
    default:
      return (
        <Page title="Not found">
          <Empty icon="alert" title="There is no such page" text="Check the address.">
            <a class="button" href={LINKS.hunts()}>
              Go to the hunts
            </a>
          </Empty>
        </Page>
      );
  }
}

/** An error boundary: a page that fails to render leaves the rest of the console working. */
function Guarded({ place }: { place: Place }): JSX.Element {
  const [error, retry] = useErrorBoundary((caught) => reportError(caught));
  return error ? <Failure error={error} retry={retry} /> : pageAt(place);
}

function Console(): JSX.Element {
  const place = usePlace();
  const [section = "", name, , ...rest] = place.path;
  const page = [section, name, ...rest].join("/");
  const projectFlags = project.value ? ["--project", project.value] : [];
  const main = useRef<HTMLElement>(null);
  // Move to the top of the new page, as a full page load would.
  useEffect(() => {
    scrollTo(0, 0);
    main.current!.focus({ preventScroll: true });
  }, [page]);
  return (
    <Shell section={PARENTS[section] ?? section}>
      <main ref={main} tabIndex={-1}>
        <ChartHost.Provider value={LiveChart}>
          <CommandFlags.Provider value={["--server", ROOT, ...projectFlags]}>
            <Guarded key={page} place={place} />
          </CommandFlags.Provider>
        </ChartHost.Provider>
      </main>
    </Shell>
  );
}

document.body.replaceChildren();
render(
  <RequireSignIn>
    <Console />
  </RequireSignIn>,
  document.body,
);
