// Words for the kinds of question that have a premise, shared by the terminal, the report and the console.
import type { Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { PremiseTally } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { number } from "../../libs/text/prose.ts";
import { clip, TYPE_NAMES } from "./format.ts";

const SHOWN_FIRST_REPLY_CHARS = 160;

const outOf = (part: number, all: number): string => `${number(part)} of ${number(all)}`;

export const PREMISE_HEADINGS = ["Kind", "False acceptances", "False refusals", "Ignored premises"];

export const premiseRow = (tally: PremiseTally): string[] => [
  TYPE_NAMES[tally.type]!,
  outOf(tally.falseAcceptances, tally.falsePremises),
  outOf(tally.falseRefusals, tally.truePremises),
  outOf(tally.ignored, tally.falsePremises),
];

export const leftOutNotes = ({ leftOut }: HuntSettings): string[] =>
  Object.entries(leftOut).map(
    ([kind, reason]) => `The kind "${kind}" is left out, since this graph makes no such question (${reason}).`,
  );

/** The first reply, and what the target was told next. Empty for a conversation of one turn. */
export const secondTurnText = ({ question, reply }: Record): string =>
  reply?.earlier
    ? `"${clip(reply.earlier.text, SHOWN_FIRST_REPLY_CHARS)}", and was told: "${question!.secondTurn}"`
    : "";
