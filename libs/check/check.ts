// Checks what a reply says against a graph. It does no I/O. docs/check.md has the rules.
import { groupBy } from "../collections.ts";
import { type Span, spanOf } from "../english/reading/span.ts";
import { visibleAnswer } from "../english/reading/visible.ts";
import { amountsOf, figuresIn } from "./figures.ts";
import { conceptsIn, type Finding, type Knowledge, type Thing } from "./knowledge.ts";
import { type BoundClause, Conversation, namedIn } from "./subjects.ts";
import { attributesOf, wordsIn } from "./words.ts";

export interface Turn {
  isCustomer: boolean;
  text: string;
}

export interface Checked {
  claims: (Finding & { span: Span })[];
  /** What the reply and the turns before it name, the latest first. */
  things: Thing[];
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

/** A reply seldom gives two values for one fact. Where it seems to, the less direct one was probably misread. */
function withoutRivals(findings: Finding[]): Finding[] {
  const byFact = groupBy(findings, ({ fact }) => fact?.id);
  return findings.map((finding) => {
    if (finding.outcome !== "contradicted" || finding.isDirect) return finding;
    const rivals = byFact
      .get(finding.fact!.id)!
      .filter(({ outcome, stated }) => outcome !== "unchecked" && stated !== finding.stated);
    const isBeaten = rivals.some(
      ({ outcome, isDirect, clause }) => outcome === "supported" || isDirect || clause < finding.clause,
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
  const amounts = clauses.map(amountsOf);
  const setting = {
    inPlay: conversation.inPlay,
    asked: question.flatMap(({ masked }) => conceptsIn(masked.text.replace(/\bhow much (?!does .* weigh)/i, "price "))),
    customers: turns
      .flatMap((turn) => (turn.isCustomer ? turn.clauses.flatMap((clause) => amountsOf(clause).amounts) : []))
      .slice(-40),
    figures: amounts.flatMap((each) => each.amounts),
  };
  const attributes = attributesOf(conversation.inPlay);
  const findings = withoutRivals(
    clauses.flatMap((clause, i) => [
      ...figuresIn(clause, i, amounts[i]!, setting),
      ...wordsIn(clause, i, knowledge, attributes),
    ]),
  );
  const spans = spansOf(reply, clauses, new Set(findings.map(({ clause }) => clause)));
  const named = namedIn(question);
  const about = named.length > 0 ? named : (question[0]?.inherited.things ?? []);
  return {
    claims: findings.map((finding) => ({ ...finding, span: spans[finding.clause]! })),
    things: conversation.inPlay,
    asked: about.flatMap(({ facts }) =>
      facts
        .filter(({ attribute }) => attribute.concepts.some((concept) => setting.asked.includes(concept)))
        .map(({ id }) => id),
    ),
  };
}
