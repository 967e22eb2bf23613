import { readLetter } from "../../english/reading/choice.ts";
import type { Read } from "../kind.ts";
import { gradeChoice } from "../verdicts.ts";

export const read: Read = (reply) => gradeChoice(reply, readLetter(reply.text, reply.question.options, reply.cutOff));
