import type { MessageInitShape } from "@bufbuild/protobuf";
import { yieldToEventLoop } from "../../../libs/async.ts";
import { addCount } from "../../../libs/collections.ts";
import { recordJson } from "../../../libs/domain/record-json.ts";
import { invalid } from "../../../libs/errors.ts";
import {
  ExportFormat,
  type ExportRecordsRequest,
  type ExportRecordsResponseSchema,
} from "../../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import type { ReviewService } from "../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { type Record, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { loadCorrections } from "../../../libs/review/corrections.ts";
import { afterReview, wasCalledWrong } from "../../../libs/review/marks.ts";
import type { Client } from "../../../libs/rpc/route.ts";
import { graphOf, liveHunt } from "../store/hunts.ts";
import { fromPosition, readPage } from "../store/pages.ts";
import type { AuditTables } from "../store/schema.ts";
import { csv } from "./csv.ts";
import { type Exporter, jsonLine } from "./exporter.ts";
import { promptfoo } from "./promptfoo.ts";
import { chat, openaiPreference, preference } from "./tuning.ts";

/** Escapes can make text six times as long, and a message is to stay under gRPC's default of 4 MiB. */
const PAGE = { limit: 200, maxBytes: 2 ** 19 };

const jsonl: Exporter = { line: (record) => jsonLine(recordJson(record)) };

const EXPORTERS: { [Format in ExportFormat]: Exporter } = {
  [ExportFormat.UNSPECIFIED]: jsonl,
  [ExportFormat.JSONL]: jsonl,
  [ExportFormat.CSV]: csv,
  [ExportFormat.PROMPTFOO]: promptfoo,
  [ExportFormat.CHAT]: chat,
  [ExportFormat.PREFERENCE]: preference,
  [ExportFormat.OPENAI_PREFERENCE]: openaiPreference,
};

const isRejected = ({ verdict, review }: Record): boolean =>
  afterReview(verdict!.kind, review?.mark) !== VerdictKind.INCORRECT;

export async function* exportRecords(
  tables: AuditTables,
  reviews: Client<typeof ReviewService>,
  { huntId, format, findings, revision }: ExportRecordsRequest,
): AsyncGenerator<MessageInitShape<typeof ExportRecordsResponseSchema>> {
  const exporter = EXPORTERS[format] as Exporter | undefined;
  if (!exporter) throw invalid(`format ${format} is not known.`);
  const hunt = await liveHunt(tables, huntId, revision);
  const corrections = await loadCorrections(reviews, { graph: graphOf(hunt) });
  const skipped: { [reason: string]: number } = {};
  let exported = 0;

  function keeps(record: Record): boolean {
    if ((findings || exporter!.findings) && !wasCalledWrong(record)) return false;
    const reason =
      exporter!.leavesOut?.(record, corrections) ?? (findings && isRejected(record) && "rejected by review");
    if (reason) addCount(skipped, reason);
    return !reason;
  }

  if (exporter.header) yield { text: exporter.header(huntId) };
  for (let from: number | undefined = 0; from !== undefined; await yieldToEventLoop()) {
    const { records, next } = await readPage(tables, hunt, {
      ...PAGE,
      where: [fromPosition(from)],
    });
    const kept = records.filter(keeps);
    exported += kept.length;
    if (kept.length > 0) yield { text: kept.map((record) => exporter.line(record, corrections)).join("") };
    from = next?.position;
  }
  // Fail if the hunt was deleted during the export, so that a truncated file is not taken as complete.
  await liveHunt(tables, huntId);
  yield { exported, skipped };
}
