import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { messageOf } from "../../../../libs/errors.ts";
import { QueueFilter } from "../../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { counted, number } from "../../../../libs/text/prose.ts";
import { choose, useChoices } from "../address.ts";
import { api } from "../api.ts";
import { useCell } from "../cell.ts";
import { LIVE_MS, useQuery } from "../hooks.ts";
import { hasEnded, subjectOf } from "../hunts/status.tsx";
import { LINKS } from "../links.ts";
import { Switch } from "../ui/form.tsx";
import { Page } from "../ui/page.tsx";
import { Callout, Empty, Loaded } from "../ui/states.tsx";
import { Decide } from "./decide.tsx";
import { Finding } from "./finding.tsx";
import { MarkBadge, markName } from "./marks.tsx";
import { keyOf, outbox } from "./outbox.ts";
import { Queue, type QueueState } from "./queue.ts";

const FILTERS = [
  { value: "", label: "To review", filter: QueueFilter.UNREVIEWED },
  { value: "reviewed", label: "Reviewed", filter: QueueFilter.REVIEWED },
  { value: "all", label: "All", filter: QueueFilter.ALL },
];

/** The list renders only the block of records at the cursor, and one block on each side. */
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
  const drafts = useCell(outbox.drafts);
  useEffect(() => list.current!.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }), [cursor]);
  const first = Math.max(0, (Math.floor(cursor / BLOCK) - 1) * BLOCK);
  return (
    <ol ref={list} aria-label="Queue">
      {entries.slice(first, first + 3 * BLOCK).map(({ record, review, saving }, i) => (
        <li key={first + i}>
          <button
            type="button"
            tabIndex={-1}
            aria-current={first + i === cursor || undefined}
            onClick={() => queue.goTo(first + i)}
          >
            <span>{record.question!.text}</span>
            <span class="badges">
              <MarkBadge record={record} review={review} />
              {saving > 0 && <span class="badge warning late">not saved yet</span>}
              {drafts.has(keyOf(record)) && <span class="badge warning">unsaved note</span>}
            </span>
          </button>
        </li>
      ))}
    </ol>
  );
}

/** Text for screen readers: the last decision and the current question. */
function spoken({ entries, cursor, history }: QueueState): string {
  const last = history.at(-1)?.index === cursor - 1 && entries[cursor - 1]!;
  const decided = last && markName(last.review?.mark, last.record);
  return [decided, entries[cursor]?.record.question?.text ?? "End of the queue"].filter(Boolean).join(". ");
}

/** Shown in place of a finding once the cursor has passed the last one. */
function End({ hunt, queue, state }: { hunt: Hunt; queue: Queue; state: QueueState }): JSX.Element {
  const { entries, queued, reviewed } = state;
  const skipped = entries.findIndex(({ review }) => !review);
  if (entries.some(({ saving }) => saving > 0)) {
    return <Empty icon="review" title="End of the queue" text="Your last decisions are not saved yet." />;
  }
  if (reviewed < queued) {
    return (
      <Empty icon="review" title="End of the queue" text={`${counted(queued - reviewed, "finding")} still to review.`}>
        {skipped >= 0 && (
          <button type="button" class="button primary" onClick={() => queue.goTo(skipped)}>
            Go to the first one skipped
          </button>
        )}
      </Empty>
    );
  }
  if (!hasEnded(hunt)) {
    return (
      <Empty icon="review" title="Waiting for findings" text="The hunt has not ended. New findings appear here." />
    );
  }
  if (queued === 0) return <Empty icon="review" title="Nothing to review" text="This hunt has no findings." />;
  const figures = <a href={LINKS.hunt(hunt.id)}>See the figures after review.</a>;
  return <Empty icon="check" title="Every finding is reviewed" text={figures} />;
}

function Workspace({ opened, queue, filter }: { opened: Hunt; queue: Queue; filter: QueueFilter }): JSX.Element {
  const state = useCell(queue.state);
  const drafts = useCell(outbox.drafts);
  const { entries, cursor, queued, reviewed, history } = state;
  const entry = entries[cursor];
  const live = useQuery(
    opened.id,
    async (options) => {
      // Read the hunt first: if it has ended, the queue that is read next is complete.
      const { hunt } = await api.hunts.getHunt({ id: opened.id }, options);
      await queue.refresh();
      return hunt!;
    },
    () => 2 * LIVE_MS,
  );
  const error = state.error ?? live.error;
  const draft = entry && drafts.get(keyOf(entry.record));
  const end = <End hunt={live.data ?? opened} queue={queue} state={state} />;
  const stale = !!error && <Callout tone="warning">The queue may be out of date. {messageOf(error)}</Callout>;
  if (entries.length === 0) {
    return (
      <>
        {stale}
        {filter === QueueFilter.REVIEWED && queued > 0 ? (
          <Empty icon="review" title="Nothing is reviewed yet" text="Findings come here once they have a review." />
        ) : (
          end
        )}
      </>
    );
  }
  return (
    <>
      {stale}
      <div class="workspace panel flush">
        <div class="queue">
          <Reviewed queued={queued} reviewed={reviewed} />
          <List queue={queue} state={state} />
        </div>
        <div class="bench">
          {entry ? <Finding key={cursor} entry={entry} /> : end}
          {draft !== undefined && (
            <small class="draft" role="status">
              {`Your note is not saved yet. It is saved ${entry!.review ? "when you leave its field" : "with your decision"}.`}
            </small>
          )}
          <Decide queue={queue} entry={entry} draft={draft} canUndo={history.length > 0} />
        </div>
      </div>
      <div class="unseen" aria-live="polite">
        {spoken(state)}
      </div>
    </>
  );
}

export function ReviewPage({ id }: { id: string }): JSX.Element {
  const show = useChoices().get("show");
  const { value, filter } = FILTERS.find(({ value }) => value === show) ?? FILTERS[0]!;
  const query = useQuery(String(filter), async (options) => ({
    hunt: (await api.hunts.getHunt({ id }, options)).hunt!,
    queue: await Queue.open(api.reviews, outbox, id, filter),
  }));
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
      actions={<Switch label="Show" choices={FILTERS} value={value} onChoose={(show) => choose({ show })} />}
    >
      <Loaded query={query}>{({ hunt, queue }) => <Workspace opened={hunt} queue={queue} filter={filter} />}</Loaded>
    </Page>
  );
}
