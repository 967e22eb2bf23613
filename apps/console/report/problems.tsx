// The findings, grouped by problem and then by fact.
import type { JSX } from "preact";
import { groupBy } from "../../../libs/collections.ts";
import { causeName } from "../../../libs/domain/causes.ts";
import { isOverturned } from "../../../libs/domain/importance.ts";
import { askedFacts } from "../../../libs/domain/question.ts";
import { positionOf } from "../../../libs/domain/record.ts";
import { kindOf } from "../../../libs/kinds/index.ts";
import { type Record, Uptake } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Belief, Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted, number } from "../../../libs/text/prose.ts";
import { replyParts } from "../format.ts";
import { rankedProblems } from "../lead.ts";
import { Finding } from "./finding.tsx";
import { Section } from "./parts.tsx";

const FACTS_IN_VIEW = 6;
const OPEN_PROBLEMS = 3;
const BRIEF_REPLY_CHARS = 70;

function factName({ question }: Record): string {
  const facts = askedFacts(question!);
  return [facts[0]!.subjectLabel, ...facts.map(({ relationLabel }) => relationLabel)].join(" · ");
}

const isOpen = ({ question }: Record): boolean => question!.candidates.length === 0 && !question!.premise;

/** The wrong value in brief. Empty for a bare "No", which says nothing without its question. */
function wrongValue(record: Record): string {
  const { question, verdict } = record;
  const { premise } = question!;
  const { former, deniesChange, siblingValue } = verdict!.causeDetail ?? {};
  if (premise && !premise.holds && !premise.invented && verdict!.uptake === Uptake.ACCEPTED) return premise.text;
  const known = (!deniesChange && former) || siblingValue;
  if (known || !(isOpen(record) || premise?.invented))
    return known || (verdict!.choice && kindOf(question!).wrongAnswer?.(question!, verdict!.choice)) || "";
  const [whole, span] = replyParts(record, BRIEF_REPLY_CHARS);
  return span || whole;
}

interface FactsProps {
  findings: Record[];
  mend?: string;
  beliefs?: Map<number, Belief>;
  /** Whether the first fact is unfolded. */
  open?: boolean;
}

function Facts({ findings, mend, beliefs, open = false }: FactsProps): JSX.Element {
  // An open question shows what the target believes, so it comes first.
  const plainFirst = [...groupBy(findings, factName)].map(([name, records]) => ({
    name,
    records: records.toSorted((a, b) => Number(isOpen(b)) - Number(isOpen(a))),
  }));
  plainFirst.sort((a, b) => Number(isOpen(b.records[0]!)) - Number(isOpen(a.records[0]!)));
  const facts = plainFirst.map(({ name, records }, i) => {
    const { question } = records[0]!;
    const said = records.map(wrongValue).find(Boolean);
    return (
      <details class="fact" key={name} open={open && i === 0}>
        <summary>
          <b>{name}</b>{" "}
          <span class="right">
            {question!.premise?.invented ? "does not exist" : `is ${question!.facts.at(-1)!.objectLabel}`}
          </span>{" "}
          <span class="wrong">{said && `said “${said}”`}</span> <small>{counted(records.length, "wrong answer")}</small>
        </summary>
        {records.map((record) => (
          <Finding record={record} mend={mend} belief={beliefs?.get(positionOf(record))} />
        ))}
      </details>
    );
  });
  const later = facts.splice(FACTS_IN_VIEW);
  return (
    <div class="facts">
      {facts}
      {later.length > 0 && (
        <details class="more">
          <summary>{counted(later.length, "more fact")}</summary>
          {later}
        </details>
      )}
    </div>
  );
}

interface Props {
  summary: Summary;
  gate?: GateResult | undefined;
  /** Without them, each problem shows the examples that the summary has. */
  findings?: Record[] | undefined;
}

export function Problems({ summary, gate, findings }: Props): JSX.Element {
  const byPosition = new Map(findings?.map((record) => [positionOf(record), record]));
  const beliefs = new Map(summary.confirmation?.findings.map((each) => [positionOf(each), each.belief]));
  const overturned = findings?.filter(isOverturned) ?? [];
  return (
    <>
      {rankedProblems(summary, gate).map(({ key, title, mend, places, examples, ...counts }, i) => {
        const shown = findings ? places.flatMap((place) => byPosition.get(positionOf(place)) ?? []) : examples;
        const part =
          shown.length < counts.findings ? ` · ${number(shown.length)} shown here; the records have all` : "";
        return (
          <section class="problem" id={`problem-${i + 1}`} key={key}>
            <small>
              <span class="cause">{causeName(key)}</span>
              {`Problem ${i + 1} · ${counted(counts.findings, "wrong answer")} on ${counted(counts.facts, "fact")}${part}`}
            </small>
            <h3>{title}</h3>
            <p>{mend}</p>
            <Facts findings={shown} mend={mend} beliefs={beliefs} open={i < OPEN_PROBLEMS && Boolean(findings)} />
          </section>
        );
      })}
      {overturned.length > 0 && (
        <Section
          id="overturned"
          title="Overturned by review"
          note="A person found that these are no errors of the target's."
        >
          <Facts findings={overturned} />
        </Section>
      )}
    </>
  );
}
