// The evaluator's bus consumers. Any replica stores any hunt's verdicts.
import { create } from "@bufbuild/protobuf";
import { topics } from "../../../../libs/bus/topics.ts";
import { checkRecord, decodeRecord } from "../../../../libs/domain/record.ts";
import type { DeadLetter } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import {
  Finish,
  type Record,
  ReplySchema,
  VerdictKind,
  VerdictSchema,
} from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Context } from "../context.ts";
import { countVerdicts } from "../verdict-counts.ts";

/** A handler may fail once by chance. After this many dead letters the question fails, so that its round can close. */
const MAX_DEAD_LETTERS = 3;

export async function takeVerdicts({ rounds, changes }: Context, batch: Record[]): Promise<void> {
  for (const record of batch) checkRecord(record, "reply", "verdict");
  for (const { hunt, stored } of await rounds.storeVerdicts(batch)) {
    changes.tell(hunt.id, { judged: hunt.judged });
    countVerdicts(hunt, stored);
  }
}

/** An undecodable message is not counted against any question. A lost question is published again later. */
function recordIn({ topic, value }: DeadLetter): Record | undefined {
  try {
    const record = decodeRecord(value);
    checkRecord(record);
    return topic === topics.huntEvents.name ? undefined : record;
  } catch {
    return undefined;
  }
}

export async function takeDeadLetters({ rounds, bus }: Context, letters: DeadLetter[]): Promise<void> {
  for (const letter of letters) {
    const { consumer, error } = letter;
    const record = recordIn(letter);
    const open = record && (await rounds.countDeadLetter(record.huntId, record));
    if (!open) continue;
    if (open.times < MAX_DEAD_LETTERS) {
      await bus.publish(topics.questions, [open.record]);
    } else {
      const reply = create(ReplySchema, { finish: Finish.FAILED, error: `${consumer} could not handle it: ${error}` });
      const verdict = create(VerdictSchema, { kind: VerdictKind.FAILED, step: "dead letter" });
      await bus.publish(topics.verdicts, [{ ...open.record, reply, verdict }]);
    }
  }
}
