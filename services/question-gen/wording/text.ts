// The text of a question about a whole chain. Each step but the last becomes a phrase, so no middle entity is named.
import { OFTEN_SEVERAL } from "../../../libs/domain/fairness.ts";
import { Ask, LiteralKind, QuestionType } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type ChainTruth, type Node, Time } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { type Clause, measureHint, objectPhrase, objectQuestion, subjectQuestion, yesNoQuestion } from "./clause.ts";
import type { Entry } from "./lexicon.ts";
import { isPerson, kindOf, nameOf } from "./names.ts";
import { capitalise, indefinite } from "./words.ts";

export interface Wording {
  type: QuestionType;
  ask: Ask;
  truth: ChainTruth;
  entries: Entry[];
  /** The answers shown: one for Yes/No, four for multiple choice. */
  shown: Node[];
  /** Tells the stated end from its namesakes. */
  qualifier: string;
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

function clauseAt({ truth, entries, ask, type, shown }: Wording, i: number): Omit<Clause, "frame"> {
  const { nodes, hops, time, year } = truth;
  const [entry, hop, last] = [entries[i]!, hops[i]!, i === hops.length - 1];
  const subjects = ask === Ask.SUBJECT && i === 0 && shown.length > 0 ? shown : [nodes[i]!];
  const objects = ask === Ask.OBJECT && last && shown.length > 0 ? shown : [nodes[i + 1]!];
  const dated = time === Time.DATED;
  const past = last && (time !== Time.UNSPECIFIED || Boolean(entry.changes) || subjects.some(({ ended }) => ended));
  // In Yes/No the article follows the relation alone, or it would tell the two apart.
  const often = hop.severalObjects > OFTEN_SEVERAL || (entry.values !== undefined && !hop.complete);
  const oneAtATime = dated && entry.values !== "many";
  const several = last ? type !== QuestionType.WH && !oneAtATime && (often || hop.values > 1) : hop.values > 1;
  return {
    several: several || (last && type === QuestionType.WH && ask === Ask.SUBJECT && often),
    past,
    when: dated ? ` in ${year}` : "",
    personal: Boolean(shared(subjects, isPerson)),
    objectPersonal: Boolean(shared(objects, isPerson)),
    objectKind: shared(objects, kindOf),
    literal: objects[0]!.literal,
  };
}

/** The words that ask for the chain's first subject. */
function askingWords({ truth, entries, shown }: Wording): string {
  const asked = shown.length > 0 ? shown : [truth.nodes[0]!];
  if (shared(asked, isPerson))
    return shown.length > 0 ? "which of these people" : entries.length > 1 ? "which person" : "who";
  const kind = shared(asked, kindOf);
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
  for (const [i, { phrase, frame }] of entries.slice(0, -1).entries()) {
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

/** The relation's own wording for this kind of question, if it has one. */
export const templateFor = ({ type, ask }: Pick<Wording, "type" | "ask">, entry: Entry): string | undefined =>
  type === QuestionType.YES_NO ? entry.yesNo : ask === Ask.SUBJECT ? entry.subject : entry.object;

function lastQuestion(wording: Wording, subject: string, object: string): string | undefined {
  const { type, ask, entries } = wording;
  const { frame } = entries.at(-1)!;
  const template = templateFor(wording, entries.at(-1)!);
  const clause = clauseAt(wording, entries.length - 1);
  if (type === QuestionType.YES_NO) {
    if (template) return fill(template, clause, { subject, object });
    return frame && yesNoQuestion({ ...clause, frame }, subject, object);
  }
  if (ask === Ask.OBJECT) {
    if (template) return fill(template, { ...clause, when: clause.when + measureHint(clause) }, { subject });
    return frame && objectQuestion({ ...clause, frame }, subject);
  }
  // A template that brings its own question word asks for the last fact's subject, which is the chain's only at one hop.
  if (template && (entries.length === 1 || /\{who\}/i.test(template))) {
    return fill(template, clause, { who: subject, object });
  }
  return frame && subjectQuestion({ ...clause, frame }, subject, object);
}

/** Undefined when the chain has no fluent wording. */
export function questionText(wording: Wording): string | undefined {
  const { type, ask, truth, shown, qualifier } = wording;
  const given = truth.nodes.at(ask === Ask.SUBJECT ? -1 : 0)!;
  const name = nameOf(given);
  const stated = qualifier && !name.startsWith(`the ${qualifier} "`) ? `${name} (${qualifier})` : name;
  const other = type === QuestionType.YES_NO ? nameOf(shown[0]!) : ask === Ask.SUBJECT ? askingWords(wording) : "";
  // Anything at all may have that date.
  if (other === "what" && given.literal?.kind === LiteralKind.DATE && !wording.entries.at(-1)!.subject)
    return undefined;
  const [start, object] = ask === Ask.SUBJECT ? [other, stated] : [stated, other];
  const lead = leadIn(wording, start, ask === Ask.SUBJECT && type !== QuestionType.YES_NO);
  const question = lead && lastQuestion(wording, lead.subject, object);
  return question && [...lead.sentences, question].join(" ");
}
