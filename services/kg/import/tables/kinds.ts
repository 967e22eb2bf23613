export const KINDS = ["entity", "text", "quantity", "date"] as const;

export type Kind = (typeof KINDS)[number];
