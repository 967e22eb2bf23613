// One finding in words: what the report shows of it, and the same as text for an issue tracker.
import { causeName, causes, whyText } from "../../libs/domain/causes.ts";
import { evidenceJson, evidenceText } from "../../libs/domain/evidence.ts";
import { factsText } from "../../libs/domain/question.ts";
import type { Record as Judged, Question } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { appealText } from "./appeal-wording.ts";
import { expectedText, letteredOptions, replyParts } from "./format.ts";

/** A word as a POSIX shell reads it back. */
const shellWord = (word: string): string =>
  /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** It names the record by its place, so no text of a graph or a model reaches a shell. */
const askAgainCommand = ({ huntId, round, slot }: Judged, flags: string[]): string =>
  ["halluhunter", "ask", huntId, `${round}/${slot}`, ...flags].map(shellWord).join(" ");

export const askedText = (question: Question): string => [question.text, ...letteredOptions(question)].join("\n");

export const rightAnswer = (question: Question): string =>
  question.premise?.invented ? `There is no ${question.premise.text}.` : expectedText(question);

/** What is known of a finding beside its conversation, by heading. A heading with nothing known has empty text. */
export function evidenceOf({ question, reply, verdict }: Judged): Record<string, string> {
  const cause = verdict!.cause ? `${causeName(causes.word(verdict!.cause))}. ` : "";
  const isInvented = question!.premise?.invented;
  return {
    Fact: factsText(question!),
    Source: isInvented ? "" : evidenceJson(question!).map(evidenceText).join("\n"),
    Cause: cause + whyText(verdict!),
    Appeal: appealText(verdict!),
    "Trace id": reply!.trace,
  };
}

/** No line of a reply can pass for a heading or for the command. */
const indented = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, " ").replaceAll("\n", "\n  > ");

export function ticketText(record: Judged, mend: string, flags: string[]): string {
  const { question, reply } = record;
  const [before, span, after] = replyParts(record);
  const lines = [
    ["Wrong answer to", askedText(question!)],
    ["First reply", reply!.earlier?.text],
    ["Then told", reply!.earlier && question!.secondTurn],
    ["Reply", span ? `${before}«${span}»${after}` : before],
    ["Right answer", rightAnswer(question!)],
    ...Object.entries(evidenceOf(record)),
    ["What to do", mend],
  ].flatMap(([heading, text]) => (text ? `${heading}: ${indented(text)}` : []));
  return `${lines.join("\n")}\n\nTo ask it again:\n${askAgainCommand(record, flags)}`;
}
