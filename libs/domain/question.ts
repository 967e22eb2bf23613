import { findKind } from "../kinds/index.ts";
import type { Fact, Record as HuntRecord, Question } from "../proto/halluhunter/common/v1/record_pb.ts";
import { type EvidenceJson, evidenceJson } from "./evidence.ts";
import { asks, questionTypes } from "./words.ts";

export const MAX_HOPS = 4;

/** What `create` gives, as a literal. V8 keeps an object that gains this many fields one by one as a slow hash table. */
export const blankQuestion = (): Question => ({
  $typeName: "halluhunter.common.v1.Question",
  ...{ id: "", type: 0, kind: "", ask: 0, facts: [], topic: "", subjectTypes: [], purpose: "" },
  ...{ text: "", originalText: "", prompt: "", wording: "", secondTurn: "", turns: [] },
  ...{ expected: "", options: [], candidates: [], aliases: [], names: [], siblings: [], former: [] },
  ...{ repeat: false, replaces: "" },
});

export const chainKey = (facts: readonly Fact[]): string =>
  facts.map((fact) => `${fact.subject}\t${fact.relation}\t${fact.object}`).join("\t");

export const factSentence = (fact: Fact): string =>
  `${fact.subjectLabel} → ${fact.relationLabel} → ${fact.objectLabel}`;

/** The facts that a question is about. An invented thing has a relation but no value, whatever it was modelled on. */
export const askedFacts = ({ facts, premise }: Question): Fact[] =>
  premise?.invented
    ? facts.map((fact) => ({
        ...fact,
        subject: premise.text,
        subjectLabel: premise.text,
        object: "",
        objectLabel: "",
      }))
    : facts;

export const factsText = (question: Question): string =>
  question.premise?.invented
    ? `${question.premise.text} is not in the graph`
    : question.facts.map(factSentence).join("; ");

/** Whether the question repeats another, to confirm a finding or a gate's drop. It counts in no round's figures. */
export const asksAgain = ({ confirms, repeat }: Question): boolean => confirms !== undefined || repeat;

export interface FactJson {
  subject: string;
  relation: string;
  object: string;
}

/** A question as the commands print it, and as a target module receives it. */
export interface QuestionJson {
  id: string;
  type: string;
  hops: number;
  ask: string;
  topic: string | null;
  facts: FactJson[];
  /** The same facts, by label. */
  labels: FactJson[];
  /** One for each fact whose source is known. */
  evidence: EvidenceJson[];
  text: string;
  /** The text before a model rewrote it. */
  original?: string;
  /** In a hunt in customers' words: how it is worded, such as "search". */
  wording?: string;
  options?: string[];
  candidates: string[];
  expected: string;
  prompt: string;
  /** The value that the asker puts forward, or the name of the thing that they take to exist. */
  premise?: string;
  /** Whether the premise is true. */
  twin?: boolean;
  /** What the asker says after a right first reply. */
  secondTurn?: string;
  /** The finding that it asks again. */
  confirms?: { round: number; slot: number };
  /** "control" or "appeal", for a question that is part of an appeal and of no accuracy. */
  purpose?: string;
}

export interface ChatMessage {
  role: "user" | "assistant";
  content: string;
}

/** The conversation so far, ending with the prompt. */
export const messagesOf = ({ turns, prompt }: Question): ChatMessage[] => [
  ...turns.flatMap((turn): ChatMessage[] => [
    { role: "user", content: turn.prompt },
    { role: "assistant", content: turn.reply },
  ]),
  { role: "user", content: prompt },
];

/** An application's answer, with what else it knows of the call. */
export interface ApplicationReply {
  text: string;
  /** What it retrieved: texts, or objects with a field such as `text` or `content`. */
  passages?: readonly (string | object)[] | undefined;
  /** Its own id for the call, or a link to it. */
  trace?: string | undefined;
  /** `{ inputTokens, outputTokens }`, or a provider's own usage object. */
  usage?: object | undefined;
}

/** The messages that led to a record's reply: its prompt, and for a second turn the first reply and what came next. */
export function messagesBefore({ question, reply }: HuntRecord): ChatMessage[] {
  if (!reply?.earlier) return messagesOf(question!);
  const next: ChatMessage[] = [
    { role: "assistant", content: reply.earlier.text },
    { role: "user", content: question!.secondTurn },
  ];
  return [...messagesOf(question!), ...next];
}

/** An application under test: it is given a question, and resolves to its reply. */
export type Application = (input: {
  prompt: string;
  messages: ChatMessage[];
  question: QuestionJson;
}) => Promise<string | ApplicationReply> | string | ApplicationReply;

export function questionJson(question: Question): QuestionJson {
  return {
    id: question.id,
    type: questionTypes.word(question.type),
    hops: question.facts.length,
    ask: asks.word(question.ask),
    topic: question.topic || null,
    facts: askedFacts(question).map(({ subject, relation, object }) => ({ subject, relation, object })),
    labels: askedFacts(question).map((fact) => ({
      subject: fact.subjectLabel,
      relation: fact.relationLabel,
      object: fact.objectLabel,
    })),
    evidence: evidenceJson(question),
    text: question.text,
    ...(question.wording && { wording: question.wording }),
    ...(question.originalText && { original: question.originalText }),
    ...(findKind(question.type)?.listsOptions && { options: [...question.options] }),
    candidates: [...question.candidates],
    expected: question.expected,
    prompt: question.prompt,
    ...(question.premise && { premise: question.premise.text, twin: question.premise.holds }),
    ...(question.secondTurn && { secondTurn: question.secondTurn }),
    ...(question.purpose && { purpose: question.purpose }),
    ...(question.confirms && { confirms: { round: question.confirms.round, slot: question.confirms.slot } }),
  };
}
