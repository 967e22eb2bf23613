import type { JSX } from "preact";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { replyParts } from "../format.ts";

/** A reply with the words that decided its verdict highlighted. One over `length` is cut around them. */
export function ReplyText({ record, length }: { record: Record; length?: number | undefined }): JSX.Element {
  const [before, span, after] = replyParts(record, length);
  return (
    <>
      {before}
      {span && <mark title="The words that decided the verdict">{span}</mark>}
      {after}
    </>
  );
}
