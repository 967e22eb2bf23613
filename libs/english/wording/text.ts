// The text of a question about a whole chain. Each step but the last becomes a phrase, so no middle entity is named.

import { Ask, LiteralKind } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { Cardinality, type Hop, type Node, Time } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import { capitalise } from "../../text/prose.ts";
import { flagOf } from "../values/terms.ts";
import { unitOf } from "../values/units.ts";
import { needsArticle, withArticle } from "./articles.ts";
import { isPrice } from "./attributes.ts";
import {
  type Clause,
  measureHint,
  objectPhrase,
  objectQuestion,
  statement,
  subjectQuestion,
  yesNoQuestion,
} from "./clause.ts";
import { attributeOf, claimText, isOwn, openText } from "./everyday.ts";
import type { KnownRelation } from "./lexicon.ts";
import { categoryOf, isPerson, nameOf } from "./names.ts";
import { placeLevel } from "./places.ts";
import { OFTEN_SEVERAL } from "./relations.ts";
import type { Wording } from "./wording.ts";
import { indefinite } from "./words.ts";

/** Whether a reply in another unit could not be compared, or would be the answer to another column's question. */
export function needsUnit({ truth }: Wording): boolean {
  const unit = truth.nodes.at(-1)!.literal?.unit;
  return (
    Boolean(unit) && (!unitOf(unit!) || unit!.includes(" per ") || attributeOf({ truth }) !== truth.hops.at(-1)!.label)
  );
}

/** What all of `nodes` have in common, so that the question word does not single out the right option. */
function shared<T>(nodes: Node[], of: (node: Node) => T): T | undefined {
  const first = of(nodes[0]!);
  return nodes.every((node) => of(node) === first) ? first : undefined;
}

function fill(
  template: string,
  clause: Partial<Clause>,
  parts: { subject?: string; object?: string; who?: string },
): string {
  const { past, when = "" } = clause;
  const values: Record<string, string | undefined> = {
    ...parts,
    "a object": parts.object && indefinite(parts.object.replace(/^the /, "")),
    is: past ? "was" : "is",
    does: past ? "did" : "does",
    has: past ? "had" : "has",
  };
  const text = template.replace(/\{([\w ]+)\}/g, (whole, name: string) => values[name.toLowerCase()] ?? whole);
  return text.endsWith("?") ? `${(template.startsWith("{") ? capitalise(text) : text).slice(0, -1)}${when}?` : text;
}

function clauseAt(wording: Wording, i: number): Omit<Clause, "frame"> {
  const { truth, entries, ask, form, shown, spoken = false } = wording;
  const { nodes, hops, time, year } = truth;
  const [entry, hop, last] = [entries[i]!, hops[i]!, i === hops.length - 1];
  const subjects = ask === Ask.SUBJECT && i === 0 && shown.length > 0 ? shown : [nodes[i]!];
  const objects = ask === Ask.OBJECT && last && shown.length > 0 ? shown : [nodes[i + 1]!];
  const dated = time === Time.DATED;
  const past = last && (time !== Time.UNSPECIFIED || Boolean(entry.changes) || subjects.some(({ ended }) => ended));
  // In Yes/No the article follows the relation alone, or it would tell the two apart.
  const often =
    hop.severalObjects > OFTEN_SEVERAL ||
    (entry.values !== undefined && !hop.complete) ||
    (hop.cardinality === Cardinality.OPEN && !nodes[i + 1]!.literal);
  const oneAtATime = dated && entry.values !== "many";
  const several = last ? form !== "open" && !oneAtATime && (often || hop.values > 1) : hop.values > 1;
  return {
    several: several || (last && form === "open" && ask === Ask.SUBJECT && often),
    past,
    when: dated ? ` in ${year}` : "",
    personal: Boolean(shared(subjects, isPerson)),
    objectPersonal: Boolean(shared(objects, isPerson)),
    objectKind: shared(objects, categoryOf),
    literal: objects[0]!.literal,
    // Options may differ in unit, as 500 MB and 2 TB do.
    unhinted:
      (spoken && !needsUnit(wording)) || objects.some(({ literal }) => literal?.unit !== objects[0]!.literal?.unit),
  };
}

/** The words that ask for the chain's first subject. */
function askingWords({ truth, entries, shown }: Wording): string {
  const asked = shown.length > 0 ? shown : [truth.nodes[0]!];
  if (shared(asked, isPerson))
    return shown.length > 0 ? "which of these people" : entries.length > 1 ? "which person" : "who";
  const kind = shared(asked, categoryOf);
  return kind ? `which ${kind}` : shown.length > 0 ? "which of these" : "what";
}

/** The last fact's subject as a phrase, and the sentences that lead up to it. */
function leadIn(
  wording: Wording,
  start: string,
  asking: boolean,
): { sentences: string[]; subject: string } | undefined {
  const { entries } = wording;
  const sentences: string[] = [];
  let subject = start;
  for (const [i, { frame, cityPhrase, worded, ...entry }] of entries.slice(0, -1).entries()) {
    const phrase = (wording.truth.fromExtract && !worded && cityPhrase) || entry.phrase;
    const clause = clauseAt(wording, i);
    if (phrase) {
      subject = fill(
        clause.several ? phrase.replace(/^the (\w+)/, (_, noun: string) => indefinite(noun)) : phrase,
        {},
        { subject },
      );
      continue;
    }
    // A question word cannot be asked from inside a clause, or from an earlier sentence.
    if (!frame || (asking && frame.form !== "noun")) return undefined;
    const step = objectPhrase(
      { ...clause, frame },
      subject,
      entries.length === 2 && entries[1]!.frame?.form === "noun",
    );
    if (step.sentence) sentences.push(step.sentence);
    subject = step.phrase;
  }
  return { sentences, subject };
}

/** The relation's own wording for this form of question, if it has one. */
export const templateFor = ({ form, ask }: Pick<Wording, "form" | "ask">, entry: KnownRelation): string | undefined =>
  form === "yes-or-no" ? entry.yesNo : ask === Ask.SUBJECT ? entry.subject : entry.object;

/** Turns "Where was Ann born?" into "In which city was Ann born?", so that "France" and "Montmartre" are no answers. */
function withPlaceLevel(template: string, { form, truth, entries }: Wording): string {
  if (form !== "open" || !truth.fromExtract || entries.at(-1)!.worded) return template;
  return template.replace(/^Where /, () => `In which ${placeLevel(truth.nodes.at(-1)!)} `);
}

function lastQuestion(wording: Wording, subject: string, object: string): string | undefined {
  const { form, ask, entries } = wording;
  const { frame } = entries.at(-1)!;
  const template = templateFor(wording, entries.at(-1)!);
  const clause = clauseAt(wording, entries.length - 1);
  const isEveryday = !template && !clause.past;
  if (form === "yes-or-no") {
    const isFlag = !template && flagOf(wording.truth.nodes.at(-1)!);
    const claim = (isEveryday || isFlag) && claimText(wording, subject);
    if (claim) return `${claim.question}${clause.when}?`;
    if (template) return fill(template, clause, { subject, object });
    return frame && yesNoQuestion({ ...clause, frame }, subject, object);
  }
  if (ask === Ask.OBJECT) {
    const open = isEveryday && !clause.several && openText(wording, subject);
    if (open) return `${open}${measureHint(clause)}?`;
    if (template) {
      const hint = measureHint(clause);
      // "How many calories" needs no ", in calories".
      const saysUnit = ["many ", " in "].some((word) => template.includes(hint.replace(", in ", word)));
      const when = clause.when + (saysUnit ? "" : hint);
      return fill(withPlaceLevel(template, wording), { ...clause, when }, { subject });
    }
    return frame && objectQuestion({ ...clause, frame }, subject);
  }
  // A template that brings its own question word asks for the last fact's subject, which is the chain's only at one hop.
  if (template && (entries.length === 1 || /\{who\}/i.test(template))) {
    return fill(template, clause, { who: subject, object });
  }
  return frame && subjectQuestion({ ...clause, frame }, subject, object);
}

/** A table's row takes an article. In a template that has none, it takes one if it must or the template is a mapping's. */
function subjectName({ truth, entries, titles }: Wording, node: Node, name: string): string {
  const [{ complete, label, wording }] = truth.hops as [Hop];
  const isPriced = isPrice(label) && isOwn({ truth, titles });
  const { worded, yesNo, object, phrase } = entries[0]!;
  const isWanted =
    !worded ||
    ((wording || needsArticle(name)) &&
      !/\b(?:an?|the|y?our) (?:\w+ )?\{subject\}/i.test(`${yesNo} ${object} ${phrase}`));
  const isRow = (complete || isPriced) && name === node.label && isWanted && !isPerson(node);
  return isRow ? withArticle(node, isPriced) : name;
}

/** The two ends of the chain as the question names them. Undefined when that would say too little. */
function endsOf(wording: Wording): [start: string, object: string] | undefined {
  const { form, ask, truth, shown, qualifier, titles } = wording;
  const given = truth.nodes.at(ask === Ask.SUBJECT ? -1 : 0)!;
  const bare = nameOf(given, titles !== "paper" && qualifier.includes(`${given.year}`) ? "kind" : titles);
  const name = ask === Ask.SUBJECT ? bare : subjectName(wording, given, bare);
  const stated = qualifier && !name.includes(` ${qualifier} "`) ? `${name} (${qualifier})` : name;
  const other = form === "yes-or-no" ? nameOf(shown[0]!, titles) : ask === Ask.SUBJECT ? askingWords(wording) : "";
  // Anything at all may have that date.
  if (other === "what" && given.literal?.kind === LiteralKind.DATE && !wording.entries.at(-1)!.subject)
    return undefined;
  if (ask !== Ask.SUBJECT) return [stated, other];
  return [form === "yes-or-no" ? subjectName(wording, shown[0]!, other) : other, stated];
}

/** What a Yes/No question about one fact asks, as a clause: "the Glide S3 costs 229 dollars". */
export function statementText(wording: Wording): string | undefined {
  const [entry, ends] = [wording.entries[0]!, endsOf(wording)];
  if (!ends || wording.entries.length > 1 || entry.yesNo) return undefined;
  const clause = clauseAt(wording, 0);
  const claim = clause.past ? undefined : claimText(wording, ends[0]);
  return claim?.statement ?? (entry.frame && statement({ ...clause, frame: entry.frame }, ...ends));
}

/** Undefined when the chain has no fluent wording. */
export function questionText(wording: Wording): string | undefined {
  const { form, ask } = wording;
  const [start, object] = endsOf(wording) ?? [];
  if (start === undefined || object === undefined) return undefined;
  const lead = leadIn(wording, start, ask === Ask.SUBJECT && form !== "yes-or-no");
  const question = lead && lastQuestion(wording, lead.subject, object);
  return question && [...lead.sentences, question].join(" ");
}
