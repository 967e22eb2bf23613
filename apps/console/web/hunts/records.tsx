import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { causeText } from "../../../../libs/domain/causes.ts";
import { verdictKinds } from "../../../../libs/domain/words.ts";
import { type Record, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { clip, expectedText } from "../../format.ts";
import { ReplyText } from "../../report/reply.tsx";
import { api } from "../api.ts";
import { LIVE_MS, usePages, useQuery } from "../hooks.ts";
import { MarkBadge } from "../review/marks.tsx";
import { Select } from "../ui/form.tsx";
import { Pager, Table } from "../ui/page.tsx";
import { Passages } from "../ui/passages.tsx";
import { QuestionCell, VerdictBadge } from "../ui/question.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { isRunning } from "./status.tsx";

const PAGE_SIZE = 50;
const REPLY_CHARS = 200;

const VERDICTS = [
  { value: VerdictKind.UNSPECIFIED, label: "Any" },
  ...verdictKinds.values.map((value) => ({ value, label: verdictKinds.word(value) })),
];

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

export function Records({ hunt }: { hunt: Hunt }): JSX.Element {
  const [verdict, setVerdict] = useState(VerdictKind.UNSPECIFIED);
  const pages = usePages(String(verdict));
  const query = useQuery(
    `${verdict} ${pages.token}`,
    (options) =>
      api.records.listRecords({ huntId: hunt.id, verdict, pageSize: PAGE_SIZE, pageToken: pages.token }, options),
    ({ nextPageToken }) => (isRunning(hunt) && !nextPageToken ? LIVE_MS : undefined),
    hunt.state,
  );
  return (
    <>
      <div class="toolbar">
        <Select label="Verdict" choices={VERDICTS} onChoose={(value) => setVerdict(Number(value))} />
      </div>
      <Loaded query={query}>
        {({ records, nextPageToken }) =>
          records.length === 0 ? (
            <Empty icon="review" title="No records" text={`No reply has ${verdict ? "this" : "a"} verdict so far.`} />
          ) : (
            <>
              <Table name="Records" columns={["Question", "Reply", "Expected", "Verdict"]}>
                {records.map((record) => (
                  <tr key={`${record.round}/${record.slot}`}>
                    <QuestionCell question={record.question!} round={record.round} />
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
                ))}
              </Table>
              <Pager pages={pages} next={nextPageToken} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
