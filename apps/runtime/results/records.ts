import { exportFormats } from "../../../libs/domain/words.ts";
import { type Record, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { pages } from "../../../libs/rpc/pages.ts";
import type { Api } from "../connect.ts";

export async function* recordPages(
  api: Api,
  huntId: string,
  verdict = VerdictKind.UNSPECIFIED,
): AsyncGenerator<Record[]> {
  for await (const page of pages((paging) => api.records.listRecords({ huntId, verdict, ...paging })))
    yield page.records;
}

export async function* exportRecords(api: Api, huntId: string, format: "jsonl" | "csv"): AsyncGenerator<string> {
  for await (const { text } of api.records.exportRecords({ huntId, format: exportFormats.parse(format)! })) yield text;
}
