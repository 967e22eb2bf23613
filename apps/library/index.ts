// What `import … from "halluhunter"` gives. docs/library.md is its manual.
export type { Application, ApplicationReply, QuestionJson } from "../../libs/domain/question.ts";
export { type Code, Fault } from "../../libs/errors.ts";
export { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
export { Cause, QuestionType, type Record, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
export type { GateResult } from "../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
export type { Hunt } from "../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
export { GateState } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
export type { Summary } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
export { type CheckResponse, type Claim, ClaimOutcome } from "../../libs/proto/halluhunter/kg/v1/check_pb.ts";
export { type Client, connect } from "./client.ts";
export { type HuntResult, resumeHunt, runHunt } from "./hunt.ts";
export type { HuntOptions, ResumeOptions } from "./options.ts";
