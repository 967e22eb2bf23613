// Reads what a hunt's report shows, through the public API. The command and the console share it.
import { excerpt } from "../../../libs/domain/excerpt.ts";
import { importanceOfRecord, isOverturned } from "../../../libs/domain/importance.ts";
import { positionOf } from "../../../libs/domain/record.ts";
import { type Record, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { pages } from "../../../libs/rpc/pages.ts";
import type { Clients } from "../../../libs/rpc/route.ts";
import type { PUBLIC_API } from "../../runtime/api.ts";
import { type ReportOptions, renderReport } from "./report.tsx";
import type { Results } from "./summary-view.tsx";

type Api = Clients<typeof PUBLIC_API>;

/** These keep the report small enough to open from an email. records.jsonl has everything. */
const MAX_RECORDS = 2000;
const MAX_REPLY_CHARS = 600;
const MAX_PASSAGES = 20;
const PASSAGE_CHARS_EACH_RECORD = 2000;

/** The passages share their room, and the one that shows the cause is cut around its quote. */
function shortPassages({ reply, verdict }: Record): string[] {
  const { passage: deciding = 0, quote = "" } = verdict!.causeDetail ?? {};
  const shown = reply!.passages.slice(0, Math.max(MAX_PASSAGES, deciding));
  const room = Math.ceil(PASSAGE_CHARS_EACH_RECORD / shown.length);
  return shown.map((text, i) => {
    const at = i + 1 === deciding ? text.indexOf(quote) : -1;
    const from = Math.max(at - room / 2, 0);
    const to = from + room + (at < 0 ? 0 : quote.length);
    return `${from > 0 ? "…" : ""}${text.slice(from, to).toWellFormed()}${to < text.length ? "…" : ""}`;
  });
}

/** Those that matter most, in that order. */
async function topRecords(
  api: Api,
  summary: Summary,
  verdict: VerdictKind,
  isShown: (record: Record) => boolean,
): Promise<Record[]> {
  const { hunt, confirmation, problems } = summary;
  const beliefs = new Map(confirmation?.findings.map((each) => [positionOf(each), each.belief]));
  const importance = (record: Record): number => importanceOfRecord(record, beliefs.get(positionOf(record)));
  const kept: Record[] = [];
  for await (const page of pages((paging) => api.records.listRecords({ huntId: hunt!.id, verdict, ...paging }))) {
    // Any later rounds only repeat questions, to confirm findings or a drop.
    for (const record of page.records.filter((each) => each.round < summary.rounds.length && isShown(each))) {
      const short = excerpt(record, MAX_REPLY_CHARS);
      kept.push({ ...short, huntId: hunt!.id, reply: { ...short.reply!, passages: shortPassages(record) } });
    }
    // Each problem's share is rounded up.
    kept.sort((a, b) => importance(b) - importance(a)).splice(MAX_RECORDS + problems.length);
  }
  return kept;
}

export async function loadResults(
  api: Api,
  summary: Summary,
  gate: GateResult | undefined,
): Promise<Required<Results>> {
  const { problems, total } = summary;
  const listed = new Set(problems.flatMap(({ places }) => places.map(positionOf)));
  const isShown = (record: Record): boolean => listed.has(positionOf(record)) || isOverturned(record);
  const findings = total!.incorrect > 0 ? await topRecords(api, summary, VerdictKind.INCORRECT, isShown) : [];
  const disputed = total!.disputed > 0 ? await topRecords(api, summary, VerdictKind.DISPUTED, () => true) : [];
  return { summary, gate, findings, disputed };
}

/** A hunt's figures and its stored gate result, in whatever state it is. */
export async function storedResults(api: Api, huntId: string): Promise<Results> {
  const summary = (await api.hunts.getSummary({ huntId })).summary!;
  return { summary, gate: summary.hunt!.gateState ? (await api.gates.getGate({ huntId })).result : undefined };
}

/** The text of a hunt's report.html. */
export async function reportOf(api: Api, huntId: string, options: ReportOptions): Promise<string> {
  const { summary, gate } = await storedResults(api, huntId);
  return renderReport(await loadResults(api, summary, gate), options);
}
