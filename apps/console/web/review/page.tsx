import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../libs/errors.ts";
import { QueueFilter } from "../../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { number } from "../../format.ts";
import { api } from "../api.ts";
import { useCell } from "../cell.ts";
import { IDLE_MS, useQuery } from "../hooks.ts";
import { isRunning, subjectOf } from "../hunts/status.tsx";
import { LINKS } from "../links.ts";
import { Switch } from "../ui/form.tsx";
import { Page } from "../ui/page.tsx";
import { Callout, Empty, Loaded } from "../ui/states.tsx";
import { Decide } from "./decide.tsx";
import { Finding } from "./finding.tsx";
import { MarkBadge, markName } from "./marks.tsx";
import { Queue, type QueueState } from "./queue.ts";

const FILTERS = [
  { value: QueueFilter.UNREVIEWED, label: "To review" },
  { value: QueueFilter.REVIEWED, label: "Reviewed" },
  { value: QueueFilter.ALL, label: "All" },
];

/** The list draws the cursor's block of records, and one to each side. */
const BLOCK = 50;

export function Reviewed({ queued, reviewed }: Pick<QueueState, "queued" | "reviewed">): JSX.Element {
  return (
    <div class="progress">
      <progress aria-label="Reviewed" max={queued || 1} value={reviewed} />
      <small>{`${number(reviewed)} of ${number(queued)} reviewed`}</small>
    </div>
  );
}

function List({ queue, state: { entries, cursor } }: { queue: Queue; state: QueueState }): JSX.Element {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => list.current!.querySelector("[aria-current]")!.scrollIntoView({ block: "nearest" }), [cursor]);
  const first = Math.max(0, (Math.floor(cursor / BLOCK) - 1) * BLOCK);
  return (
    <ol ref={list} aria-label="Queue">
      {entries.slice(first, first + 3 * BLOCK).map(({ record, review }, i) => (
        <li key={first + i}>
          <button
            type="button"
            tabIndex={-1}
            aria-current={first + i === cursor || undefined}
            onClick={() => queue.goTo(first + i)}
          >
            <span>{record.question!.text}</span>
            <MarkBadge record={record} review={review} />
          </button>
        </li>
      ))}
    </ol>
  );
}

/** For those who listen to the page: the last decision, and the question that is up now. */
function spoken({ entries, cursor, history }: QueueState): string {
  const last = history.at(-1)?.index === cursor - 1 && entries[cursor - 1]!;
  const decided = last && markName(last.review?.mark, last.record);
  return [decided, entries[cursor]!.record.question!.text].filter(Boolean).join(". ");
}

function Workspace({ id, queue, filter }: { id: string; queue: Queue; filter: QueueFilter }): JSX.Element {
  const state = useCell(queue.state);
  const { entries, cursor, queued, reviewed, history, error } = state;
  const entry = entries[cursor];
  const unsaved = entries.some(({ saving }) => saving > 0);
  useEffect(() => {
    const warn = (event: Event): void => event.preventDefault();
    if (unsaved) addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [unsaved]);

  const figures = <a href={LINKS.hunt(id)}>See the figures after review.</a>;
  if (queued === 0) return <Empty icon="review" title="Nothing to review" text="This hunt has no findings so far." />;
  if (!entry) {
    return filter === QueueFilter.REVIEWED ? (
      <Empty icon="review" title="Nothing is reviewed yet" text="Findings come here once they have a review." />
    ) : (
      <Empty icon="check" title="Every finding is reviewed" text={figures} />
    );
  }
  return (
    <>
      {!!error && <Callout tone="danger">The last step failed. {messageOf(error)}</Callout>}
      {reviewed >= queued && !unsaved && history.length > 0 && (
        <Callout tone="success">Every finding is reviewed. {figures}</Callout>
      )}
      <div class="workspace panel flush">
        <div class="queue">
          <Reviewed queued={queued} reviewed={reviewed} />
          <List queue={queue} state={state} />
        </div>
        <div class="bench">
          <Finding key={cursor} entry={entry} />
          <Decide queue={queue} entry={entry} canUndo={history.length > 0} />
        </div>
      </div>
      <div class="unseen" aria-live="polite">
        {spoken(state)}
      </div>
    </>
  );
}

export function ReviewPage({ id }: { id: string }): JSX.Element {
  const [filter, setFilter] = useState(QueueFilter.UNREVIEWED);
  const last = useRef<Queue | undefined>(undefined);
  const query = useQuery(
    String(filter),
    async (options) => {
      await last.current?.settled();
      const hunt = (await api.hunts.getHunt({ id }, options)).hunt!;
      last.current = await Queue.open(api.reviews, id, filter);
      return { hunt, queue: last.current };
    },
    ({ hunt, queue }) => (isRunning(hunt) && queue.state.value.entries.length === 0 ? IDLE_MS : undefined),
  );
  const hunt = query.data?.hunt;
  return (
    <Page
      title="Review"
      about={
        <>
          <a href={LINKS.hunt(id)}>{id}</a>
          {hunt && ` · ${hunt.manifest!.targetModel} · ${subjectOf(hunt)}`}
        </>
      }
      actions={<Switch label="Show" choices={FILTERS} value={filter} onChoose={(chosen) => setFilter(chosen)} />}
    >
      <Loaded query={query}>{({ queue }) => <Workspace id={id} queue={queue} filter={filter} />}</Loaded>
    </Page>
  );
}
