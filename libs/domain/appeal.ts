import type { HuntSettings } from "../proto/halluhunter/evaluator/v1/hunt_pb.ts";

/** A hunt asks at most this many true control questions, and as many false ones. */
export const CONTROLS_OF_EACH = 10;
/** One about the recorded answer, and one about the target's own. */
export const FOLLOW_UPS = 2;

export const hasAppeals = ({ judge, preset }: HuntSettings): boolean => !judge?.noAppeal && preset !== "paper";
