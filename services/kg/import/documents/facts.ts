// Adds the facts that documents state to the graph, whether rules or a model found them.
import { hash } from "node:crypto";
import { groupBy } from "../../../../libs/collections.ts";
import { asValue, replaceValues, valueKey, valuesIn } from "../../../../libs/english/values/written.ts";
import { quote } from "../../../../libs/errors.ts";
import { STATED } from "../../../../libs/stated.ts";
import { foldName, mentions } from "../../../../libs/text/names.ts";
import { textLiteral } from "../../graph/literal.ts";
import type { ImportJob } from "../job.ts";
import { isPrivateValue } from "../privacy/detect.ts";
import { answerKey, defaultsAmong, differ, sameStatements } from "./disagreements.ts";
import { tidyText } from "./outline.ts";
import type { StatedFact } from "./stated-fact.ts";

export type { StatedFact };

const MAX_QUESTION_CHARS = 900;
const MAX_LABEL_CHARS = 200;
const MAX_DISAGREEMENTS = 1000;
const MAX_QUOTED = 20;
const MAX_PLACES = 10;
const MARKUP = /[{}<>|`*\\]|__|\]\(|https?:|&\w+;|(?:^| )#+ /;

function whyUnfair({ question, value, evidence }: StatedFact): string | undefined {
  if (question.length > MAX_QUESTION_CHARS) return "value in a very long sentence";
  if (MARKUP.test(question.replace(/ > /g, " "))) return "value among markup or code";
  if (isPrivateValue(question) || isPrivateValue(evidence.quote)) return "value beside a secret or personal data";
  const written = asValue(value);
  const leaks = written
    ? valuesIn(question).some((other) => valueKey(other) === valueKey(written))
    : !/^(?:yes|no)$/i.test(value) && mentions(foldName(question), foldName(value));
  return leaks ? "value that its question gives away" : undefined;
}

/**
 * Each fact's relation id. It does not depend on the fact's value, file or neighbours, so it outlasts an edit. The other
 * values in its sentence count only where they alone tell two facts apart.
 */
function identify(facts: StatedFact[]): [string, StatedFact][] {
  const wordsOf = ({ subject, asked, conditions }: StatedFact): string => [subject, asked, ...conditions].join("\n");
  const folded = (text: string): string => foldName(text.replace("…", " + "));
  return [...groupBy(facts, (fact) => folded(replaceValues(wordsOf(fact), () => "#")))].flatMap(([key, alike]) =>
    [...groupBy(alike, (fact) => folded(wordsOf(fact)))].flatMap(([fuller, same]) =>
      same.map((fact): [string, StatedFact] => {
        const unique = alike.length === 1 ? key : same.length === 1 ? fuller : fact.question;
        return [STATED + hash("sha256", unique).slice(0, 12), fact];
      }),
    ),
  );
}

function reportDisagreement(facts: StatedFact[], job: ImportJob): void {
  const values = [...groupBy(facts, answerKey).values()].slice(0, MAX_PLACES);
  const statements = values.map(([fact]) => ({ value: fact!.value, evidence: fact!.evidence }));
  if (job.disagreements.length < MAX_DISAGREEMENTS) job.disagreements.push({ statements });
  job.count("disagreements");
  if (job.read.disagreements! > MAX_QUOTED) return;
  const lines = statements.map(
    ({ evidence: { file, place, quote } }) => `${file} (${place}) says "${tidyText(quote).slice(0, 400)}"`,
  );
  job.notes.push(
    `The pages disagree on ${statements.map(({ value }) => quote(value)).join(" or ")}, so neither is asked: ${lines.join(", but ")}`,
  );
}

function labelOf({ asked, conditions }: StatedFact): string {
  const label = conditions.length > 0 ? `${asked} (${conditions.join("; ")})` : asked;
  return label.length > MAX_LABEL_CHARS ? `${label.slice(0, MAX_LABEL_CHARS - 1)}…` : label;
}

/** Call it once, with all the facts of an import. Of repeats, the first is kept. */
export function addStatedFacts(facts: StatedFact[], job: ImportJob, company?: string): void {
  const { builder } = job;
  const dropped = new Set<StatedFact>();
  const drop = (some: Iterable<StatedFact>, reason: string): void => {
    for (const fact of some) if (!dropped.has(fact) && dropped.add(fact)) builder.skip(reason);
  };
  const kept = (some = facts): StatedFact[] => some.filter((fact) => !dropped.has(fact));
  const compare = (same: StatedFact[]): void => {
    if (!differ(same)) drop(kept(same).slice(1), "repeated fact");
    else if (new Set(same.map(({ list, evidence }) => list ?? evidence.quote)).size === 1)
      drop(same, "value among alternatives");
    else {
      reportDisagreement(same, job);
      drop(same, "value on which the pages disagree");
    }
  };
  for (const fact of facts) {
    const reason = whyUnfair(fact);
    if (reason) drop([fact], reason);
  }
  drop(defaultsAmong(facts, company), "default that a table varies by row");
  for (const same of sameStatements(facts, company)) compare(same);
  for (const same of groupBy(kept(), ({ question }) => question).values()) compare(same);

  // A subject must not pass for a table's row of the same name, whose questions would become ambiguous.
  const rows = new Set<string>();
  builder.eachFact(({ label }) => rows.add(label));
  for (const [id, fact] of identify(kept())) {
    const { subject, value, question, evidence } = fact;
    const label = rows.has(subject) ? `${subject} documents` : subject.slice(0, MAX_LABEL_CHARS);
    const yesNo = fact.yesNo ?? `${question} Is it {object}?`;
    const wording = /^(?:yes|no)$/i.test(value) ? { yesNo: question } : { object: question, yesNo };
    builder.describeEntity({ id: STATED + subject, label, description: "", aliases: [], types: [] });
    builder.describeRelation({
      id,
      label: labelOf(fact),
      description: "",
      complete: true,
      identifying: false,
      wording,
    });
    builder.addFact(STATED + subject, id, textLiteral(value), undefined, evidence);
  }
}
