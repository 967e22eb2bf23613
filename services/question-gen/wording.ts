// Section 2.2 of the paper: the relation's part of speech picks the auxiliary verb, the answer's type the question word.
import nlp from "compromise/two";
import { LRUCache } from "lru-cache";
import { LiteralKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Node, Relation } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";

type Form =
  /** "capital": the object is the capital of the subject. */
  | { kind: "noun"; noun: string }
  /** "educated at", "part of": the subject is educated at the object. */
  | { kind: "complement"; auxiliary: "is" | "was"; rest: string; answerKind?: string }
  /** "shares border with": the subject shares border with the object. */
  | { kind: "verb"; phrase: string; base: string };

const PREPOSITION = /\b(of|in|at|by|to|on|for|from|with|after|as|into|within|under|than)$/;
/** Participles that state how things are, rather than what once happened. */
const STATE =
  /^(located|known|used|based|owned|spoken|situated|related|connected|associated|composed|found|practi[sc]ed)\b/;

function formOf(label: string): Form {
  const copula = /^(is|was) (.+)$/.exec(label);
  if (copula) return { kind: "complement", auxiliary: copula[1] as "is" | "was", rest: copula[2]! };
  // "member of political party" ends by naming the kind of its object.
  const kinded = /^(member of|part of|located in|located on) (?:the )?(.+)$/.exec(label);
  if (kinded && !PREPOSITION.test(label)) return { ...formOf(kinded[1]!), answerKind: kinded[2]! } as Form;
  if (/^has /.test(label) && !PREPOSITION.test(label)) return { kind: "noun", noun: label.slice(4) };
  const [first, ...others] = label.split(" ") as [string, ...string[]];
  const tags = (sentence: string): Set<string> => nlp(sentence).termList()[1]?.tags ?? new Set();
  const alone = tags(`the ${label}`);
  const takesObject = others.length === 0 || PREPOSITION.test(label);
  if (/[^siu]s$/.test(first) && takesObject && tags(`it ${label} them`).has("Verb") && first !== "series") {
    const base =
      first === "has" ? "have" : nlp(`it ${first} them`).compute("root").terms(1).text("root") || first.slice(0, -1);
    return { kind: "verb", phrase: label, base: [base, ...others].join(" ") };
  }
  if (!PREPOSITION.test(label)) return { kind: "noun", noun: label };
  const participle = tags(`it ${label} them`).has("PastTense") || alone.has("Participle") || first === "born";
  if (participle) return { kind: "complement", auxiliary: STATE.test(label) ? "is" : "was", rest: label };
  const needsArticle = label.endsWith(" of") && first !== "part";
  return { kind: "complement", auxiliary: "is", rest: needsArticle ? indefinite(label) : label };
}

const forms = new LRUCache<string, Form>({ max: 10_000, memoMethod: formOf });

const indefinite = (noun: string): string => `${/^(?!uni|us|eu|one)[aeiou]/i.test(noun) ? "an" : "a"} ${noun}`;

const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** "the capital" where a subject has one, "a child" where it may have several. */
const withArticle = (noun: string, several: boolean): string => (several ? indefinite(noun) : `the ${noun}`);

const named = ({ label }: Node, kind: string | undefined): string => (kind ? `the ${kind} ${label}` : label);

function questionWord(answer: Node): "who" | "what" {
  return answer.types.some((type) => type === "human" || type === "person") ? "who" : "what";
}

export interface Statement {
  subject: Node;
  relation: Relation;
  object: Node;
  /** Whether the subject may have several objects. */
  several: boolean;
}

export function yesNoQuestion({ subject, relation, object, several }: Statement): string {
  const form = forms.memo(relation.label);
  if (form.kind === "noun") return `Is ${object.label} ${withArticle(form.noun, several)} of ${subject.label}?`;
  if (form.kind === "verb") return `Does ${subject.label} ${form.base} ${object.label}?`;
  return `${capitalise(form.auxiliary)} ${subject.label} ${form.rest} ${named(object, form.answerKind)}?`;
}

export function objectQuestion({ subject, relation, object, several }: Statement): string {
  const form = forms.memo(relation.label);
  const word = capitalise(questionWord(object));
  if (form.kind === "noun") return `${word} is ${withArticle(form.noun, several)} of ${subject.label}?`;
  if (form.kind === "verb") return `${word} does ${subject.label} ${form.base}?`;
  if (form.answerKind) return `Which ${form.answerKind} ${form.auxiliary} ${subject.label} ${form.rest}?`;
  const when = object.literal?.kind === LiteralKind.DATE && /\b(in|on|at)$/.test(form.rest);
  return when
    ? `When ${form.auxiliary} ${subject.label} ${form.rest.replace(/ \w+$/, "")}?`
    : `${word} ${form.auxiliary} ${subject.label} ${form.rest}?`;
}

export function subjectQuestion({ subject, relation, object, several }: Statement): string {
  const form = forms.memo(relation.label);
  const word = capitalise(questionWord(subject));
  if (form.kind === "verb") return `${word} ${form.phrase} ${object.label}?`;
  if (form.kind === "complement") return `${word} ${form.auxiliary} ${form.rest} ${named(object, form.answerKind)}?`;
  const noun = several ? indefinite(form.noun) : `${word === "Who" ? "their" : "its"} ${form.noun}`;
  return `${word} has ${object.label} as ${noun}?`;
}
