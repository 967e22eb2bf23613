import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { replyParts } from "../../console/format.ts";
import { oneLine } from "../../runtime/terminal.ts";

/** A reply on one line, cut around the words that decided its verdict, which stand between « and ». */
export function replyLine(record: Record, width: number): string {
  const [before, span, after] = replyParts(record, width - 2);
  return oneLine(span ? `${before}«${span}»${after}` : before, width);
}
