// Checks what a reply says against a graph. It does no I/O. docs/check.md has the rules.
import { groupBy } from "../collections.ts";
import { type Span, spanOf } from "../english/reading/span.ts";
import { visibleAnswer } from "../english/reading/visible.ts";
import { passagesIn } from "./documents.ts";
import { amountsOf, type Figure, figuresOf } from "./figures/figure.ts";
import { FigureReader } from "./figures/verdict.ts";
import { conceptsIn, type Finding, type Knowledge, type KnownFact, type Thing } from "./knowledge.ts";
import { type BoundClause, Conversation, NAME, namedIn } from "./subjects.ts";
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
    text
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
  const byFact = groupBy(findings, ({ fact }) => fact?.id);
  return findings.map((finding) => {
    if (finding.outcome !== "contradicted" || finding.isDirect) return finding;
    const all = byFact.get(finding.fact!.id)!;
    const isBeaten = all.some(
      ({ outcome, stated, isDirect }, i) =>
        outcome !== "unchecked" &&
        stated !== finding.stated &&
        (outcome === "supported" || isDirect || i < all.indexOf(finding)),
    );
    return isBeaten ? { ...finding, outcome: "unchecked" } : finding;
  });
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
    const retold =
      figures.length > 0 && knowledge.hasPassages ? passagesIn(clause, i, figures, knowledge, setting, names) : [];
    const isDecided = ({ stated }: Finding): boolean =>
      named.some((each) => each.stated === stated && each.outcome !== "unchecked");
    const added = retold.filter((each) => !isDecided(each));
    return [
      ...named.filter(({ stated }) => !added.some((each) => each.stated === stated)),
      ...added,
      ...wordsIn(clause, i, knowledge, attributes, questionText),
    ];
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
    claims: findings.map((finding) => ({ ...finding, span: spans[finding.clause]! })),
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
