import type { Read } from "../kind.ts";
import { gradeInvented, gradeUptake } from "../uptake.ts";

/** In a file of cases the truth may be no other value, but that the thing never was: "They never met". */
const NO_VALUE = /^$|^(?:no|none|nothing|nobody)\b|\b(?:never|no such|not)\b|n't\b/i;

export const read: Read = (reply) => {
  const { facts, expected } = reply.question;
  return facts.length === 0 && NO_VALUE.test(expected) ? gradeInvented(reply) : gradeUptake(reply, false);
};
