import { readYesNo } from "../../english/reading/choice.ts";
import type { Read } from "../kind.ts";
import { gradeChoice } from "../verdicts.ts";

export const read: Read = (reply) => gradeChoice(reply, readYesNo(reply.text));
