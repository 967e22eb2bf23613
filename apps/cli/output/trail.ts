import { toJson } from "@bufbuild/protobuf";
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { huntStates } from "../../../libs/domain/words.ts";
import { type Entry, EntrySchema, type LinkedEntry } from "../../../libs/proto/halluhunter/audit/v1/trail_pb.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { oneLine } from "../../runtime/terminal.ts";
import { callerText, reviewText } from "./review.ts";

/** The fewest digits that `audit verify --head` takes. */
const SHORT_HEAD = 12;

const withBudget = ({ budget }: { budget: string }): string => budget && `, with a budget of ${budget}`;

function whatHappened({ event, caller }: Entry): string {
  const by = `by ${callerText(caller)}`;
  switch (event.case) {
    case "started":
      return `started ${by}${withBudget(event.value)}`;
    case "controlled":
      return `${event.value.state === HuntState.PAUSED ? "paused" : "resumed"} ${by}${withBudget(event.value)}`;
    case "round":
      return `round ${event.value.round} sealed, with ${number(event.value.records)} records`;
    case "ended":
      return huntStates.word(event.value.state) + (caller && ` ${by}`);
    case "revised":
      return `judged again as revision ${event.value.revision}, ${by}`;
    case "reviewed": {
      const { round, slot, review } = event.value.correction!;
      return `record ${round}/${slot} marked ${reviewText(review!)}`;
    }
    case "deleted":
      return `deleted ${by}${event.value.note && `: ${oneLine(event.value.note, 300)}`}`;
    default:
      return "an entry that this release does not know";
  }
}

export function entryText({ head, entry }: LinkedEntry): string {
  const time = timestampDate(entry!.time!).toISOString().replace(/\.\d+/, "");
  return `${time}  ${head.slice(0, SHORT_HEAD)}  ${whatHappened(entry!)}\n`;
}

export const entryJson = ({ sequence, head, entry }: LinkedEntry): object => ({
  sequence,
  head,
  ...(toJson(EntrySchema, entry!, { alwaysEmitImplicit: true }) as object),
});
