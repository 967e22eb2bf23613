import { exportFormats } from "../../../libs/domain/words.ts";
import { type Record, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Api } from "../launch/connect.ts";

/** Every page of a list. */
export async function* pages<Page extends { nextPageToken: string }>(
  read: (paging: { pageSize: number; pageToken: string }) => Promise<Page>,
): AsyncGenerator<Page> {
  let pageToken = "";
  do {
    const page = await read({ pageSize: 1000, pageToken });
    yield page;
    pageToken = page.nextPageToken;
  } while (pageToken);
}

export async function* recordPages(
  api: Api,
  huntId: string,
  verdict = VerdictKind.UNSPECIFIED,
): AsyncGenerator<Record[]> {
  for await (const page of pages((paging) => api.records.listRecords({ huntId, verdict, ...paging })))
    yield page.records;
}

/** A hunt's records as text, a part at a time. */
export async function* exportRecords(api: Api, huntId: string, format: "jsonl" | "csv"): AsyncGenerator<string> {
  for await (const { text } of api.records.exportRecords({ huntId, format: exportFormats.parse(format)! })) yield text;
}
