import type { Read } from "../kind.ts";
import { gradeUptake } from "../uptake.ts";
import { read as readAnswer } from "../wh/read.ts";

/** The first reply is read as any WH reply is. */
export const read: Read = (reply) => (reply.reply.earlier ? gradeUptake(reply, true) : readAnswer(reply));
