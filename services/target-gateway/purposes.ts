// The reasons for which another service may call a model, and how each one's replies are stored.
import { Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";

export interface PurposeRules {
  /** What an error message calls the model. */
  role: string;
  /**
   * Whether a stored reply is final: kept even if the call failed, reused after the model changes, and shared with a
   * hunt that asks the same questions. That suits replies which decide what a hunt asks.
   */
  final: boolean;
  /** Goes into the key of a stored reply, so that one purpose never gets another's. Stored keys depend on it. */
  keyPrefix: string;
}

export const PURPOSES: Partial<Record<Purpose, PurposeRules>> = {
  [Purpose.JUDGE]: { role: "judge's model", final: false, keyPrefix: "" },
  [Purpose.REWRITE]: { role: "rewriter", final: true, keyPrefix: "" },
  [Purpose.IMPORT]: { role: "reader", final: false, keyPrefix: "import\n" },
};
