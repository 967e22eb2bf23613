// Checks what a reply says against a graph. It does no I/O. docs/check.md has the rules.
import { type Span, spanOf } from "../english/reading/span.ts";
import { visibleAnswer } from "../english/reading/visible.ts";
import { passagesIn } from "./documents.ts";
import { amountsOf, type Figure, figuresOf } from "./figures/figure.ts";
import { FigureReader } from "./figures/verdict.ts";
import { conceptsIn, type Finding, type Knowledge, type KnownFact, type Thing } from "./knowledge.ts";
import { NAME } from "./names.ts";
import { type BoundClause, Conversation, namedIn } from "./subjects.ts";
import { attributesOf, wordsIn } from "./words/words.ts";

export interface Turn {
  isCustomer: boolean;
  text: string;
}

export interface Checked {
  claims: (Finding & { span: Span })[];
  /** What the reply and the turns before it name, the latest first. */
  things: Thing[];
  /** Whether a part of the reply has no claim that the rules decided. */
  hasUnread: boolean;
  /** The sentences of documents that share words with the reply. */
  passages(): KnownFact[];
  /** The facts that the customer's last message asks for. */
  asked: number[];
}

/** Earlier turns only show what is being talked about, so the last few are enough. */
const MAX_TURNS = 8;
const MAX_TURN_CHARS = 4000;

/** Cleaning a reply drops its emoji, and in a table those are the values. */
const plain = (text: string): string =>
  visibleAnswer(
    !/[☑-❌]/.test(text)
      ? text
      : text
          .replace(/(?<=[|:] ?)[✅✔✓☑]\ufe0f?(?: ?yes\b)?/giu, "yes")
          .replace(/(?<=[|:] ?)[❌✗✘✖]\ufe0f?(?: ?no\b)?/giu, "no")
          .replace(/[❌✗✘✖]\ufe0f? ?(?:no\b)?/giu, "no "),
  ) ?? "";

const BARE_ANSWER =
  /^(?:(yes|yep|correct|that's (?:right|correct))|(?:(?:sorry|unfortunately),? )?(no|nope))(?:[.!,]|$)/i;
const POLAR = /^(?:is|are|does|do|has|have) (?!you\b|there\b)/i;
/** A Yes to one of these confirms no single value. */
const OPEN = /\b(?:or|not|than|right for|good|enough|worth)\b|n't\b/i;

/** "Is the A waterproof?" as "the A is waterproof". */
function asStatement(clause: BoundClause): BoundClause {
  const text = clause.masked.text.replace(
    new RegExp(`^(\\w+) ((?:[^${NAME}]*${NAME})|it|they)(.*)\\?$`, "i"),
    (_, verb: string, subject, rest) => `${subject}${/^do/i.test(verb) ? "" : ` ${verb.toLowerCase()}`}${rest}`,
  );
  return { ...clause, isQuestion: false, masked: { ...clause.masked, text }, whole: `yes, ${text}`, start: 0 };
}

/** A reply seldom gives two values for one fact. Where it seems to, the less direct one was probably misread. */
function withoutRivals(findings: Finding[]): Finding[] {
  if (findings.every(({ outcome, isDirect }) => outcome !== "contradicted" || isDirect)) return findings;
  const rank = ({ outcome, isDirect }: Finding): number => (outcome === "supported" ? 2 : Number(isDirect ?? false));
  const best = new Map<KnownFact | undefined, Finding>();
  for (const finding of findings) {
    const rival = best.get(finding.fact);
    if (finding.outcome !== "unchecked" && (!rival || rank(finding) > rank(rival))) best.set(finding.fact, finding);
  }
  return findings.map((finding) =>
    finding.outcome === "contradicted" && !finding.isDirect && best.get(finding.fact)!.stated !== finding.stated
      ? { ...finding, outcome: "unchecked" }
      : finding,
  );
}

/** A document decides a figure that no named thing did. */
function withRetold(named: Finding[], retold: Finding[]): Finding[] {
  const added = retold.filter(
    ({ stated }) => !named.some((each) => each.stated === stated && each.outcome !== "unchecked"),
  );
  return [...named.filter(({ stated }) => !added.some((each) => each.stated === stated)), ...added];
}

/** Where each clause stands in the raw reply. They are looked for in order, since cells and list items repeat. */
function spansOf(raw: string, clauses: BoundClause[], wanted: Set<number>): Span[] {
  let [sentenceStart, end] = [0, 0];
  return clauses.map(({ text, follows, start: place }, i) => {
    if (place === 0) sentenceStart = end;
    const from = follows === undefined ? end : sentenceStart;
    const at = raw.slice(from, from + text.length + 200).indexOf(text);
    if (at < 0 && !wanted.has(i)) return { start: from, end: from };
    const rest = raw.slice(from, from + text.length + 2000);
    const mark = at < 0 && /^(?:yes|no)$/.test(text) ? rest.search(/[✅✔✓☑❌✗✘✖]|\b(?:yes|no)\b/iu) : -1;
    const found =
      at >= 0
        ? { start: at, end: at + text.length }
        : mark >= 0
          ? { start: mark, end: mark + (/^(?:yes|no)/i.exec(rest.slice(mark))?.[0].length ?? 1) }
          : spanOf(rest, text);
    if (found.end - found.start < text.length + 200) end = Math.max(end, from + found.end);
    return { start: from + found.start, end: from + found.end };
  });
}

export function checkReply(knowledge: Knowledge, earlier: Turn[], reply: string): Checked {
  const conversation = new Conversation(knowledge);
  const turns = earlier
    .slice(-MAX_TURNS)
    .map(({ isCustomer, text }) => ({ isCustomer, clauses: conversation.read(plain(text.slice(-MAX_TURN_CHARS))) }));
  const question = turns.findLast(({ isCustomer }) => isCustomer)?.clauses ?? [];
  const clauses = conversation.read(plain(reply));
  const figuresByClause = figuresOf(clauses);
  const setting = {
    inPlay: conversation.inPlay,
    asked: question.flatMap(({ masked }) => conceptsIn(masked.text.replace(/\bhow much (?!does .* weigh)/i, "price "))),
    customers: turns
      .flatMap((turn) => (turn.isCustomer ? turn.clauses.flatMap((clause) => amountsOf(clause).amounts) : []))
      .slice(-40),
  };
  const questionText = question.map(({ masked }) => masked.text).join(" ");
  const attributes = attributesOf(conversation.inPlay);
  const names = knowledge.hasPassages
    ? conceptsIn(`${questionText} ${reply}`).filter((each) => knowledge.isName(each))
    : [];
  const reader = new FigureReader(setting, figuresByClause.flat());
  const read = (clause: BoundClause, i: number, figures: Figure[]): Finding[] => {
    const named = figures.flatMap((figure) => reader.findings(figure, i));
    const isRetold = figures.length > 0 && knowledge.hasPassages;
    const all = isRetold ? withRetold(named, passagesIn(clause, i, figures, knowledge, setting, names)) : named;
    return all.concat(wordsIn(clause, i, knowledge, attributes, questionText));
  };
  const stated = clauses.flatMap((clause, i) => read(clause, i, figuresByClause[i]!));

  // A bare Yes states what the question put forward. A bare No denies it, which shows something only of a feature.
  const [, yes, no] = BARE_ANSWER.exec(clauses[0]?.text ?? "") ?? [];
  const asking = yes || no ? question.filter(({ isQuestion }) => isQuestion) : [];
  const proposal =
    asking.length === 1 && POLAR.test(asking[0]!.text) && !OPEN.test(asking[0]!.text)
      ? asStatement(asking[0]!)
      : undefined;
  const proposed = proposal
    ? read(proposal, 0, figuresOf([proposal])[0]!).filter(({ fact, outcome }) => fact && outcome !== "unchecked")
    : [];
  const implied =
    proposed.length !== 1
      ? []
      : proposed.filter(({ fact }) => (yes || fact!.value.flag) && !stated.some((each) => each.fact === fact));
  const denied = ({ outcome, ...rest }: Finding): Finding => ({
    ...rest,
    outcome: outcome === "supported" ? "contradicted" : "supported",
    stated: "no",
    gives: ({ flag }) => flag === "no",
  });
  const findings = withoutRivals([...(yes ? implied : implied.map(denied)), ...stated]);
  const decided = new Set(findings.map(({ clause }) => clause));
  const spans = spansOf(reply, clauses, decided);
  const named = namedIn(question);
  const about = named.length > 0 ? named : (question[0]?.inherited.things ?? []);
  return {
    claims: findings.map((finding) => Object.assign(finding, { span: spans[finding.clause]! })),
    things: conversation.inPlay,
    hasUnread:
      clauses.some(({ isQuestion }, i) => !isQuestion && !decided.has(i)) ||
      findings.some(({ outcome }) => outcome === "unchecked"),
    passages: () => knowledge.passagesWith([...conceptsIn(reply), ...setting.asked]).map(({ fact }) => fact),
    asked: [
      ...about.flatMap(({ facts }) =>
        facts.filter(({ attribute }) => attribute.concepts.some((concept) => setting.asked.includes(concept))),
      ),
      // A document's fact has no name to ask by, so the reply shows which was meant.
      ...findings.flatMap(({ fact, outcome }) =>
        about.length === 0 && question.length > 0 && fact && outcome !== "unchecked" ? fact : [],
      ),
    ].map(({ id }) => id),
  };
}
