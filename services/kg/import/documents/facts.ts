// Adds the facts that documents state to the graph, whether rules or a model found them.
import { hash } from "node:crypto";
import { groupBy } from "../../../../libs/collections.ts";
import { foldName } from "../../../../libs/text/names.ts";
import { textLiteral } from "../../graph/literal.ts";
import type { ImportJob } from "../job.ts";

export interface StatedFact {
  /** What the fact is about: a product, a plan, or else the page's title. */
  subject: string;
  /** What is asked of the subject, without the value: "price per month". */
  asked: string;
  /** When it holds: a plan, a region, a heading, "if cancelled within 30 days". */
  conditions: string[];
  /** As the page writes it: "$5", "5 to 7 business days", "Frankfurt", "yes". */
  value: string;
  /** Asks for the value, and stands alone. If the value is yes or no, it is a Yes/No question. */
  question: string;
  /** A Yes/No question with `{object}` in the value's place. The default is `question` and then "Is it {object}?". */
  yesNo?: string | undefined;
  evidence: { file: string; place: string; quote: string };
}

/** Call it once, with all the facts of an import. Of repeats, the first is kept. */
export function addStatedFacts(facts: StatedFact[], { builder }: ImportJob): void {
  const keyOf = ({ subject, asked, conditions }: StatedFact): string =>
    hash("sha256", foldName([subject, asked, ...conditions].join("\n"))).slice(0, 12);
  for (const [id, [fact, ...others]] of groupBy(facts, keyOf)) {
    if (others.some(({ value }) => value !== fact!.value)) builder.skip("pages disagree", others.length + 1);
    else {
      builder.describeRelation({ id, label: fact!.asked, description: "", complete: true });
      builder.addFact(fact!.subject, id, textLiteral(fact!.value));
    }
  }
}
