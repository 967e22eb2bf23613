import type { JSX } from "preact";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { expectedText, replyParts } from "../format.ts";
import { secondTurnText } from "../premise-wording.ts";

type Props = { record: Record; length?: number | undefined };

/** A reply with the words that decided its verdict highlighted. One over `length` is cut around them. */
export function MarkedReply({ record, length }: Props): JSX.Element {
  const [before, span, after] = replyParts(record, length);
  return (
    <>
      {before}
      {span && <mark title="The words that decided the verdict">{span}</mark>}
      {after}
    </>
  );
}

/** The same, after any earlier turn. */
export function ReplyText({ record, length }: Props): JSX.Element {
  const between = secondTurnText(record);
  return (
    <>
      {between && <span class="soft">{between} Then: </span>}
      <MarkedReply record={record} length={length} />
    </>
  );
}

/** What was replied and what was expected, as they stand under an example's question. */
export function RepliedAndExpected({ record }: { record: Record }): JSX.Element {
  return (
    <>
      replied{" "}
      <span class="wrong">
        <ReplyText record={record} length={160} />
      </span>{" "}
      · expected <span class="right">{expectedText(record.question!)}</span>
    </>
  );
}
