import { create } from "@bufbuild/protobuf";
import { verdict } from "../../../libs/domain/verdict.ts";
import { TurnSchema, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Purpose } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import type { Step } from "./step.ts";

/** The record keeps this much of the first reply, so that it still fits a Kafka message. */
const MAX_EARLIER_CHARS = 10_000;

/** After a right answer, goes on with the question's second turn. The reply to that is then judged from the first step. */
export const secondTurn: Step = {
  name: "second-turn",
  review({ question, reply, place }, { kind }) {
    if (!question.secondTurn || reply.earlier || kind !== VerdictKind.CORRECT) return undefined;
    // A reply that is judged again, or was never part of a hunt, has no conversation to go on with.
    if (!place) return verdict(VerdictKind.UNREADABLE, "second-turn", "is right, but got no second turn");
    const turn = create(TurnSchema, {
      prompt: question.prompt,
      reply: reply.text,
      conversation: reply.conversation,
      place,
    });
    const earlier = {
      ...reply,
      text: reply.text.slice(0, MAX_EARLIER_CHARS).toWellFormed(),
      reasoning: "",
      passages: [],
    };
    return {
      target: "",
      purpose: Purpose.SECOND_TURN,
      questions: [{ ...question, turns: [turn], text: question.secondTurn, prompt: question.secondTurn }],
      resume: ([next]) => ({ nextReply: { ...next!, earlier } }),
    };
  },
};
