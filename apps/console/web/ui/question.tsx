import type { JSX } from "preact";
import { evidenceText } from "../../../../libs/domain/evidence.ts";
import { verdictKinds } from "../../../../libs/domain/words.ts";
import {
  type Fact,
  type Question,
  type Verdict,
  VerdictKind,
} from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { letteredOptions, TYPE_NAMES } from "../../format.ts";
import { sourceLinks } from "../../sources.ts";
import { Icon } from "./icons.tsx";
import { TERMS } from "./terms.tsx";

export function aboutQuestion({ type, facts, topic }: Question, round?: number): string {
  const hops = facts.length > 1 && `${facts.length} hops`;
  return [round !== undefined && `Round ${round}`, TYPE_NAMES[type], hops, topic].filter(Boolean).join(" · ");
}

export function QuestionCell(props: { question: Question; round?: number; href?: string }): JSX.Element {
  const { question, round, href } = props;
  const options = letteredOptions(question);
  return (
    <th scope="row" class="asked">
      {href ? <a href={href}>{question.text}</a> : question.text}
      {options.length > 0 && <small>{options.join(" · ")}</small>}
      <small>{aboutQuestion(question, round)}</small>
    </th>
  );
}

const TONES: Partial<Record<VerdictKind, string>> = {
  [VerdictKind.CORRECT]: "success",
  [VerdictKind.INCORRECT]: "danger",
  [VerdictKind.DISPUTED]: "warning",
};

export const VerdictBadge = ({ verdict: { kind, doubtful } }: { verdict: Verdict }): JSX.Element => (
  <span class={`badge ${doubtful ? "warning" : (TONES[kind] ?? "")}`} title={TERMS[doubtful ? "in doubt" : "verdict"]}>
    {verdictKinds.word(kind)}
    {doubtful && ", in doubt"}
  </span>
);

function Term({
  id,
  label,
  href,
  kind,
}: {
  id: string;
  label: string;
  href: string | undefined;
  kind: string;
}): JSX.Element {
  return href ? (
    <a class={kind} href={href} title={href} target="_blank" rel="noopener noreferrer">
      {label || id}
      <Icon name="external" />
    </a>
  ) : (
    <span class={kind} title={id}>
      {label || id}
    </span>
  );
}

/** `wrong` is the fact, counted from 1, that review found wrong. */
export function Chain({ facts, wrong }: { facts: Fact[]; wrong?: number | undefined }): JSX.Element {
  return (
    <ol class="chain" aria-label="Chain of facts">
      {facts.map((fact, i) => {
        const links = sourceLinks(fact);
        return (
          <li key={i} class={wrong === 0 || wrong === i + 1 ? "rejected" : undefined}>
            <Term kind="node" id={fact.subject} label={fact.subjectLabel} href={links.subject} />{" "}
            <Term kind="edge" id={fact.relation} label={fact.relationLabel} href={links.relation} />{" "}
            <Term kind="node" id={fact.object} label={fact.objectLabel} href={links.object} />
            {fact.evidence && <small class="source">{evidenceText(fact.evidence)}</small>}
          </li>
        );
      })}
    </ol>
  );
}
