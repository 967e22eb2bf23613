// Questions about the facts of the user's own graph, in the words that customers use. `text.ts` covers the rest.

import { Ask } from "../../proto/halluhunter/common/v1/record_pb.ts";
import type { Node } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import { capitalise } from "../../text/prose.ts";
import { flagOf } from "../values/terms.ts";
import { takesPlural } from "./articles.ts";
import { type AttributeWording, attributeWording, claimedValue, withoutUnit } from "./attributes.ts";
import { featureOf } from "./features.ts";
import type { Wording } from "./wording.ts";
import { thirdPerson } from "./words.ts";

/** Whether the chain ends in a table's cell or another fact that is no encyclopedia's. */
export const isOwn = ({ truth, titles }: Pick<Wording, "truth" | "titles">): boolean =>
  truth.hops.at(-1)!.complete || (titles !== "paper" && !truth.fromExtract);

/** The last relation's label, without the unit that a question states anyway. */
export const attributeOf = ({ truth }: Pick<Wording, "truth">): string =>
  withoutUnit(truth.hops.at(-1)!.label, truth.nodes.at(-1)!.literal?.unit);

function templatesOf(wording: Wording): AttributeWording {
  const { truth, ask, shown } = wording;
  const [subject, answer] = truth.nodes.slice(-2) as [Node, Node];
  if (flagOf(answer)) return featureOf(attributeOf(wording), subject);
  if (!isOwn(wording)) return {};
  return attributeWording(attributeOf(wording), subject, ask === Ask.OBJECT ? [...shown, answer] : [answer]);
}

const isPluralIn = ({ truth }: Wording, subject: string): boolean => takesPlural(subject, truth.nodes[0]!);

/** A claim about the last fact, as a question and as a statement. Neither has its closing mark. */
export function claimText(wording: Wording, subject: string): { question: string; statement: string } | undefined {
  const templates = templatesOf(wording);
  const claim = (wording.spoken && templates.spokenClaim) || templates.claim;
  const [, holder, verb, rest] = /^(.*?) \[(\w+)\] (.*)$/.exec(claim ?? "") ?? [];
  if (!verb) return undefined;
  const value = claimedValue(wording.ask === Ask.OBJECT ? wording.shown[0]! : wording.truth.nodes.at(-1)!);
  const filled = (...parts: string[]): string =>
    parts
      .join(" ")
      .replace(/\{(subject|object)\}/g, (_, part) => (part === "subject" ? subject : value))
      .replace(/(?<= of 1 (?:\w+ )?\w+)s$/, "");
  const plural = holder === "{subject}" && isPluralIn(wording, subject);
  const auxiliary = verb === "can" ? verb : verb === "be" ? (plural ? "are" : "is") : undefined;
  return {
    question: capitalise(
      auxiliary ? filled(auxiliary, holder!, rest!) : filled(plural ? "do" : "does", holder!, verb, rest!),
    ),
    statement: filled(holder!, auxiliary ?? (plural ? verb : thirdPerson(verb)), rest!),
  };
}

/** The question for the last fact's value, without its unit or question mark. */
export function openText(wording: Wording, subject: string): string | undefined {
  const { open, spoken = open } = templatesOf(wording);
  const plural = isPluralIn(wording, subject);
  const words: Record<string, string> = { subject, is: plural ? "are" : "is", does: plural ? "do" : "does" };
  return (wording.spoken ? spoken : open)?.replace(/\{(subject|is|does)\}/g, (_, part) => words[part]!);
}
