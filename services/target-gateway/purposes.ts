// The reasons for which another service may call a model, and how each one's replies are stored.
import { Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";

export interface PurposeRules {
  /** What an error message calls the model. */
  role: string;
  /** Goes into the key of a stored reply, so that one purpose never gets another's. Stored keys depend on it. */
  keyPrefix: string;
  /** A stored reply is final: kept even if the call failed, and reused after the model changes or is no longer declared. */
  final?: true;
  /** The replies decide what a hunt asks, so they are shared with a hunt that asks the same questions. */
  planning?: true;
  /** A call to the hunt's own target counts against the hunt's concurrency, and is made only while the hunt runs. */
  appeal?: true;
  /** Near the end of a round, such a call waits until the round's last question has been sent. */
  yields?: true;
  /** The question is sent as the hunt's own questions are. */
  asQuestion?: true;
}

const APPEAL = { final: true, appeal: true } as const;

export const PURPOSES: Partial<Record<Purpose, PurposeRules>> = {
  [Purpose.JUDGE]: { role: "judge's model", keyPrefix: "" },
  [Purpose.REWRITE]: { role: "rewriter", keyPrefix: "", final: true, planning: true },
  [Purpose.IMPORT]: { role: "reader", keyPrefix: "import\n" },
  [Purpose.CONTROL]: { role: "target", keyPrefix: "control\n", ...APPEAL, asQuestion: true },
  [Purpose.APPEAL]: { role: "target", keyPrefix: "appeal\n", ...APPEAL, asQuestion: true, yields: true },
  [Purpose.SECOND_TURN]: { role: "target", keyPrefix: "turn\n", ...APPEAL, asQuestion: true },
  [Purpose.ASK_AGAIN]: { role: "target", keyPrefix: "again\n", asQuestion: true },
  [Purpose.RULING]: { role: "judge's model", keyPrefix: "ruling\n", ...APPEAL, yields: true },
};
