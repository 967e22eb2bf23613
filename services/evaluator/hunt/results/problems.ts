// Groups findings by cause, so that many with one mend read as one problem.
import { byCodeUnit, groupBy } from "../../../../libs/collections.ts";
import { causes, hasCause, pageKey, problemText, relationKey } from "../../../../libs/domain/causes.ts";
import { Cause, Stance } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Problem } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { isStated } from "../../../../libs/stated.ts";
import type { Outcome } from "./outcome.ts";

const MAX_PARTS = 10;

/** An invented thing has the id of the real one that it was modelled on, and a label of its own. */
const factOf = ({ subject, relation, why }: Outcome): string => [subject, why?.subject, relation].join("\t");
const countFacts = (findings: Outcome[]): number => new Set(findings.map(factOf)).size;

function partsOf(findings: Outcome[], labelOf: (finding: Outcome) => string): { label: string; facts: number }[] {
  return [...groupBy(findings, labelOf)]
    .map(([label, own]) => ({ label, facts: countFacts(own) }))
    .sort((a, b) => b.facts - a.facts || byCodeUnit(a.label, b.label))
    .slice(0, MAX_PARTS);
}

/** In a document each fact has a relation of its own, so its findings are grouped by page. */
const keyWithoutCause = ({ relation, source }: Outcome): string =>
  source && isStated(relation) ? pageKey(source.file) : relationKey(relation);

/** The problem that each finding belongs to. */
function keysOf(findings: Outcome[]): (finding: Outcome) => string {
  const own = ({ why }: Outcome): string | undefined => why?.kind ?? (why?.cause ? causes.word(why.cause) : undefined);
  const caused = findings.filter(({ why }) => why?.cause && !why.kind);
  const byFact = new Map(caused.map((finding) => [factOf(finding), own(finding)]));
  const stale = new Set(caused.flatMap(({ why, relation }) => (why!.cause === Cause.STALE ? relation : [])));
  // A bare "No" shows no cause by itself. It goes with the other findings on its fact, or with its stale relation.
  return (finding) =>
    own(finding) ??
    byFact.get(factOf(finding)) ??
    (finding.why?.deniesChange && stale.has(finding.relation) ? "stale" : keyWithoutCause(finding));
}

export type Grouped = Omit<Problem, "$typeName" | "examples" | "places" | "relations" | "subjects"> & {
  relations: { label: string; facts: number }[];
  subjects: { label: string; facts: number }[];
  members: Outcome[];
};

/** A problem with a known cause has a sure mend, so each of its findings counts twice. */
const weightOf = ({ key, findings }: Grouped): number => (hasCause(key) ? 2 : 1) * findings;

/** Each problem's members keep the order of `findings`, except that those that show a cause come first. */
export function findProblems(findings: Outcome[]): Grouped[] {
  const problems = [...groupBy(findings, keysOf(findings))].map(([key, members]) => {
    const stale = key === "stale" ? members.filter(({ why }) => why?.cause === Cause.STALE) : [];
    const days = stale.map(({ why }) => why!.since ?? "").sort(byCodeUnit);
    const relations = new Set(members.map(({ relation }) => relation));
    const facts = countFacts(members);
    const figures = {
      ...{ key, facts, findings: members.length },
      relations: partsOf(members, ({ relationLabel }) => relationLabel),
      subjects: partsOf(members, ({ why, subject }) => why?.subject ?? subject),
      firstSince: days[0] ?? "",
      lastSince: days[0] ? days.at(-1)! : "",
      onlyDenied: key === "stale" ? facts - countFacts(stale) : 0,
    };
    const text = problemText({
      ...figures,
      isAll: stale.length > 0 && countFacts(findings.filter(({ relation }) => relations.has(relation))) === facts,
      isProse: [...relations].some(isStated),
      stance: [Stance.FIRM, Stance.RETRACTED].find(
        (each) => 2 * members.filter(({ stance }) => stance === each).length > members.length,
      ),
      retrieves: stale.some(({ why }) => why!.source),
      inPassages: stale.some(({ why }) => why!.source === Cause.BAD_SOURCE),
    });
    // Examples come from the front, and should show the cause.
    return { ...figures, ...text, members: members.toSorted((a, b) => Number(!a.why?.cause) - Number(!b.why?.cause)) };
  });
  return problems.sort((a, b) => weightOf(b) - weightOf(a) || byCodeUnit(a.key, b.key));
}
