import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { causeText } from "../../../../libs/domain/causes.ts";
import type { Record } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { counted } from "../../../../libs/text/prose.ts";
import { clip, expectedText } from "../../format.ts";
import { ReplyText } from "../../report/reply.tsx";
import { useChoices, useSkip } from "../address.ts";
import { api } from "../api.ts";
import { LIVE_MS, useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { MarkBadge } from "../review/marks.tsx";
import { NumberedPager, Table } from "../ui/page.tsx";
import { Passages } from "../ui/passages.tsx";
import { QuestionCell, VerdictBadge } from "../ui/question.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Explained } from "../ui/terms.tsx";
import { FILTERS, Filters, searchOf } from "./filters.tsx";
import { isRunning, versionOf } from "./status.tsx";

const PAGE_SIZE = 50;
const REPLY_CHARS = 200;

function ReplyCell({ record }: { record: Record }): JSX.Element {
  const [whole, setWhole] = useState(false);
  const { text: replied, error } = record.reply!;
  const text = replied.trim() || error;
  const length = whole || text.length <= REPLY_CHARS ? Infinity : REPLY_CHARS;
  return (
    <td class="text" data-label="Reply">
      {replied.trim() ? <ReplyText record={record} length={length} /> : clip(error, length)}
      {text.length > REPLY_CHARS && (
        <button type="button" class="link" onClick={() => setWhole(!whole)}>
          {whole ? "Show less" : "Show all"}
        </button>
      )}
      {record.verdict!.causeDetail && <small>{causeText(record.verdict!)}</small>}
      <Passages reply={record.reply!} />
    </td>
  );
}

function Row({ record }: { record: Record }): JSX.Element {
  return (
    <tr>
      <QuestionCell question={record.question!} round={record.round} href={LINKS.record(record)} />
      <ReplyCell record={record} />
      <td class="text" data-label="Expected">
        {expectedText(record.question!)}
      </td>
      <td>
        <span class="badges">
          <VerdictBadge verdict={record.verdict!} />
          <MarkBadge record={record} review={record.review} />
        </span>
      </td>
    </tr>
  );
}

export function Records({ hunt }: { hunt: Hunt }): JSX.Element {
  const choices = useChoices();
  const skip = useSkip();
  const query = useQuery(
    String(choices),
    (options) =>
      api.recordSearch.searchRecords({ ...searchOf(choices), huntId: hunt.id, skip, pageSize: PAGE_SIZE }, options),
    () => (isRunning(hunt) ? 2 * LIVE_MS : undefined),
    versionOf(hunt),
  );
  // The filters keep their choices while the next answer loads.
  const last = useRef(query.data);
  last.current = query.data ?? last.current;
  const isFiltered = FILTERS.some((name) => choices.has(name));
  const clear = (isFiltered || skip > 0) && <a href={LINKS.records(hunt.id)}>Show all records</a>;
  return (
    <>
      <Filters choices={choices} found={last.current} />
      <p class="soft">
        <Explained text="Filter the records by verdict, round, kind, relation or cause." />{" "}
        <b role="status">
          {query.data && counted(query.data.total, isFiltered ? "match" : "record", isFiltered ? "matches" : "records")}
        </b>{" "}
        {clear}
      </p>
      <Loaded query={query}>
        {({ records, total }) =>
          records.length === 0 ? (
            <Empty
              icon="review"
              title="No records"
              text={clear ? "None meets all of these conditions." : "No reply has a verdict so far."}
            />
          ) : (
            <>
              <Table name="Records" columns={["Question", "Reply", "Expected", "Verdict"]}>
                {records.map((record) => (
                  <Row key={`${record.round}/${record.slot}`} record={record} />
                ))}
              </Table>
              <NumberedPager skip={skip} shown={records.length} total={total} size={PAGE_SIZE} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
