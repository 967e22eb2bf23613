// Asks one record's question of its hunt's target again, and judges the reply. Nothing is stored.
import { create } from "@bufbuild/protobuf";
import { MAX_ROUNDS, MAX_SLOTS } from "../../../../libs/domain/record.ts";
import { Fault, quote } from "../../../../libs/errors.ts";
import {
  type Question,
  type Record,
  type Reply,
  TurnSchema,
} from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { AskAgainRequest } from "../../../../libs/proto/halluhunter/evaluator/v1/rejudge_pb.ts";
import { Purpose } from "../../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { type CallOptions, MODEL_DEADLINE_MS } from "../../../../libs/rpc/route.ts";
import { checkName, inRange } from "../../../../libs/rpc/validate.ts";
import type { Context } from "../context.ts";
import { huntMessage } from "../store/hunts.ts";

export async function askAgain(
  { hunts, outcomes, peers }: Context,
  { huntId, round, slot }: AskAgainRequest,
  given: CallOptions,
): Promise<{ before: Record; record: Record }> {
  const hunt = huntMessage(await hunts.get(checkName("The hunt's id", huntId)));
  const place = {
    round: inRange("The round", round, 0, MAX_ROUNDS - 1),
    slot: inRange("The slot", slot, 0, MAX_SLOTS - 1),
  };
  const [before] = await outcomes.records(hunt.id, hunt.revision, [place]);
  if (!before) throw new Fault("not_found", `Hunt ${quote(huntId)} has no judged record ${round}/${slot}.`);

  const options = { ...given, timeoutMs: MODEL_DEADLINE_MS };
  const { target } = hunt.manifest!.settings!;
  // This refuses a target that the project may no longer use.
  await peers.targets.getTarget({ name: target }, options);
  const question = before.question!;
  const ask = async (asked: Question): Promise<Reply> =>
    (await peers.ledger.complete({ target, purpose: Purpose.ASK_AGAIN, questions: [asked] }, options)).replies[0]!;
  // An appeal is heard only within a running hunt.
  const settings = { ...hunt.judge!, appeal: undefined };
  const judged = async (asked: Question, reply: Reply): Promise<Record> => {
    const { verdicts } = await peers.judge.judgeReplies({ settings, cases: [{ question: asked, reply }] }, options);
    return { ...before, judge: undefined, reply, verdict: verdicts[0] };
  };

  const first = await ask(question);
  const { prompt, secondTurn } = question;
  const record = await judged(question, first);
  // This step gives the verdict when the first reply is right, and the second turn is still to come.
  if (record.verdict!.step !== "second-turn") return { before, record };
  const turn = create(TurnSchema, { prompt, reply: first.text, conversation: first.conversation });
  const second = await ask({ ...question, turns: [turn], text: secondTurn, prompt: secondTurn });
  return { before, record: await judged(question, { ...second, earlier: first }) };
}
