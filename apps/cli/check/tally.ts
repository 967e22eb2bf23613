// Adds up a log's claims by fact and cause, and decides its gate. It grows with the graph, and not with the log.
import { addCount, getOrAdd } from "../../../libs/collections.ts";
import { whyText } from "../../../libs/domain/causes.ts";
import { type CheckSummary, MAX_CHECKED_FACTS, type WrongFact } from "../../../libs/domain/check-summary.ts";
import { claimJson } from "../../../libs/domain/claim-json.ts";
import { chainKey } from "../../../libs/domain/question.ts";
import { type CheckResult, type Claim, ClaimOutcome } from "../../../libs/proto/halluhunter/kg/v1/check_pb.ts";
import { findRelations } from "../../../services/kg/answers/relations.ts";

const EXAMPLES = 3;
const MAX_SPAN_CHARS = 300;

export interface CheckGate {
  maxWrong: number | undefined;
  neverWrong: string[];
}

export class Tally {
  readonly #counts = { replies: 0, checkedReplies: 0, wrongReplies: 0 };
  readonly #claims = { supported: 0, contradicted: 0, unchecked: 0 };
  readonly #causes: Record<string, number> = {};
  readonly #wrong = new Map<string, WrongFact & { key: string }>();
  readonly #supported = new Map<string, number>();
  readonly #asked = new Map<string, CheckSummary["asked"][number]>();
  readonly #relations = new Map<string, { id: string; label: string; critical: boolean; wrong: number }>();

  add({ claims, asked }: CheckResult, line: number): void {
    const decided = claims.filter(({ outcome }) => outcome !== ClaimOutcome.UNCHECKED);
    this.#counts.replies++;
    this.#counts.checkedReplies += Number(decided.length > 0);
    this.#counts.wrongReplies += Number(decided.some(({ outcome }) => outcome === ClaimOutcome.CONTRADICTED));
    this.#claims.unchecked += claims.length - decided.length;
    for (const claim of decided) this.#addClaim(claim, line);
    for (const fact of asked) {
      const { subject, relation, object } = fact;
      getOrAdd(this.#asked, chainKey([fact]), () => ({ subject, relation, object, times: 0 })).times++;
    }
  }

  #addClaim(claim: Claim, line: number): void {
    const { relation: id, relationLabel: label } = claim.fact!;
    const key = chainKey([claim.fact!]);
    const relation = getOrAdd(this.#relations, id, () => ({ id, label, critical: claim.critical, wrong: 0 }));
    if (claim.outcome === ClaimOutcome.SUPPORTED) {
      this.#claims.supported++;
      this.#supported.set(key, (this.#supported.get(key) ?? 0) + 1);
      return;
    }
    const { fact, evidence, cause, span, stated } = claimJson(claim);
    this.#claims.contradicted++;
    relation.wrong++;
    addCount(this.#causes, cause ?? "unknown");
    const wrong = getOrAdd(this.#wrong, `${cause}\n${key}`, () => ({
      key,
      fact: fact!,
      ...(evidence && { evidence }),
      ...(cause && { cause }),
      contradicted: 0,
      supported: 0,
      examples: [],
    }));
    wrong.contradicted++;
    if (wrong.examples.length < EXAMPLES)
      wrong.examples.push({ line, span: span.slice(0, MAX_SPAN_CHARS).toWellFormed(), stated, why: whyText(claim) });
  }

  #gate({ maxWrong, neverWrong }: CheckGate): CheckSummary["gate"] {
    if (maxWrong === undefined && neverWrong.length === 0) return undefined;
    const { checkedReplies, wrongReplies } = this.#counts;
    const [failed, unmeasured]: [string[], string[]] = [[], []];
    if (maxWrong !== undefined && checkedReplies === 0)
      unmeasured.push("No reply has a claim that the graph can decide.");
    if (maxWrong !== undefined && wrongReplies / checkedReplies > maxWrong)
      failed.push(
        `${wrongReplies} of the ${checkedReplies} replies that could be checked are wrong, which is over --max-wrong ${maxWrong}.`,
      );
    const relations = [...this.#relations.values()];
    for (const rule of neverWrong) {
      const { ids } = findRelations(relations, rule.replace(/^relation:/, ""));
      const covered = relations.filter(({ id, critical }) => (rule === "critical" ? critical : ids.includes(id)));
      const wrong = covered.reduce((total, each) => total + each.wrong, 0);
      if (wrong > 0) failed.push(`--never-wrong ${rule}: ${wrong} contradicted.`);
      if (covered.length === 0) unmeasured.push(`--never-wrong ${rule}: no claim that was checked falls under it.`);
    }
    return {
      state: failed.length > 0 ? "failed" : unmeasured.length > 0 ? "unmeasured" : "passed",
      reasons: [...failed, ...unmeasured],
    };
  }

  summary(file: string, graph: string, settings: CheckGate): CheckSummary {
    const gate = this.#gate(settings);
    return {
      ...{ file, graph, ...this.#counts, claims: this.#claims, causes: this.#causes, ...(gate && { gate }) },
      wrong: [...this.#wrong.values()]
        .map(({ key, ...wrong }) => ({ ...wrong, supported: this.#supported.get(key) ?? 0 }))
        .sort((a, b) => b.contradicted - a.contradicted),
      asked: [...this.#asked.values()].sort((a, b) => b.times - a.times).slice(0, MAX_CHECKED_FACTS),
    };
  }
}
