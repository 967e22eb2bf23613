import { causeText } from "../../../libs/domain/causes.ts";
import { evidenceJson, evidenceText } from "../../../libs/domain/evidence.ts";
import { factSentence, factsText } from "../../../libs/domain/question.ts";
import { reviewMarks, verdictKinds } from "../../../libs/domain/words.ts";
import type { Correction } from "../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import type { Question, Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Review } from "../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { appealText } from "../../console/appeal-wording.ts";
import { expectedText, letteredOptions } from "../../console/format.ts";
import { secondTurnText } from "../../console/premise-wording.ts";
import { oneLine } from "../../runtime/terminal.ts";
import { replyLine } from "./reply.ts";

const WIDTH = 300;

const field = (name: string, text: string): string => `  ${`${name}:`.padEnd(9)} ${oneLine(text, WIDTH)}\n`;

const factFields = ({ facts }: Question): string =>
  facts.map((fact, i) => field(facts.length > 1 ? `fact ${i + 1}` : "fact", factSentence(fact))).join("") +
  evidenceJson({ facts })
    .map((each) => field("source", evidenceText(each)))
    .join("");

export const callerText = (caller: string): string => oneLine(caller, WIDTH) || "an unnamed caller";

export function reviewText({ mark, fact, answer, reviewer, note }: Review): string {
  const what = `${reviewMarks.word(mark)}${fact ? ` (fact ${fact})` : ""}${answer ? `, accepting "${answer}"` : ""}`;
  return oneLine(`${what}, by ${callerText(reviewer)}${note ? `: ${note}` : ""}`, WIDTH);
}

export function queuedText(record: Record): string {
  const { round, slot, question, verdict, review, disputedBy } = record;
  const options = letteredOptions(question!);
  return [
    `${round}/${slot}  ${oneLine(question!.text, WIDTH)}\n`,
    options.length > 0 ? field("options", options.join("  ")) : "",
    record.reply!.earlier ? field("at first", secondTurnText(record)) : "",
    field("replied", replyLine(record, WIDTH)),
    field("expected", expectedText(question!)),
    question!.premise?.invented ? field("fact", factsText(question!)) : factFields(question!),
    field(
      "verdict",
      `${verdictKinds.word(verdict!.kind)}${verdict!.doubtful ? ", doubtful" : ""} (${verdict!.reason || verdict!.step})`,
    ),
    verdict!.appeal?.heard
      ? field("appeal", `${disputedBy > 1 ? `${disputedBy} targets dispute this. ` : ""}${appealText(verdict!)}`)
      : "",
    verdict!.causeDetail ? field("cause", causeText(verdict!)) : "",
    record.reply!.trace ? field("trace", record.reply!.trace) : "",
    review ? field("review", reviewText(review)) : "",
    "\n",
  ].join("");
}

export const correctionText = ({ huntId, round, slot, question, review }: Correction): string =>
  `${huntId} ${round}/${slot}  ${reviewText(review!)}\n${factFields(question!)}`;
