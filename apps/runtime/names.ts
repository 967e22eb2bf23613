/** In the order that a question travels, which is also the order in which they stop. */
export const SERVICE_NAMES = ["question-gen", "target-gateway", "judge", "evaluator", "audit", "kg"] as const;

export type ServiceName = (typeof SERVICE_NAMES)[number];
