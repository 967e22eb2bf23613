import type { Read } from "../kind.ts";
import { gradeYesNo, unanswered } from "../verdicts.ts";

export const read: Read = (reply) => gradeYesNo(reply) ?? unanswered(reply);
