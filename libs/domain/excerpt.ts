import type { Record } from "../proto/halluhunter/common/v1/record_pb.ts";

/**
 * The record without its reasoning and passages, and with a reply of at most `length` characters. A longer reply is cut around the
 * verdict's span, which is moved to match.
 */
export function excerpt(record: Record, length: number): Record {
  const { text } = record.reply!;
  const { span } = record.verdict!;
  const { earlier } = record.reply!;
  const first = earlier && { earlier: { ...earlier, text: earlier.text.slice(0, length).toWellFormed() } };
  const reply = { ...record.reply!, ...first, reasoning: "", passages: [] };
  if (text.length <= length) return { ...record, reply };
  const { start = 0, end = 0 } = span ?? {};
  // Each end may need an ellipsis.
  const room = length - 2;
  const before = Math.max(Math.floor((room - (end - start)) / 2), 0);
  const from = Math.max(Math.min(start - before, text.length - room), 0);
  const to = from + room;
  const opening = from > 0 ? "…" : "";
  const moved = (offset: number): number => Math.min(offset, to) - from + opening.length;
  return {
    ...record,
    reply: { ...reply, text: `${opening}${text.slice(from, to).toWellFormed()}${to < text.length ? "…" : ""}` },
    verdict: { ...record.verdict!, ...(span && { span: { ...span, start: moved(start), end: moved(end) } }) },
  };
}
