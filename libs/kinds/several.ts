// Whether a suspected error could be a second true answer, which decides what its appeal can do.
import { Lexicon } from "../english/wording/lexicon.ts";
import { Ask, Authority, LiteralKind, type Question } from "../proto/halluhunter/common/v1/record_pb.ts";
import { Cardinality, type ChainTruth } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import { isOpenEnded } from "./index.ts";

/** Below this share of subjects with several values, the few that have them are taken for mistakes of the graph. */
const NEARLY_NEVER = 0.01;
/** A public graph with fewer facts of a relation says nothing of how many values it has. */
const FACTS_TO_TELL = 30;
const BUILT_IN = new Lexicon({ templates: {}, exclude: [] });

/** Whether the question could have a true answer that the graph lacks. A complete pair has none. */
export function canHaveSeveral(question: Question, truth: ChainTruth | undefined, authority: Authority): boolean {
  // A subject that a question shows as false has another object, so it is true only if it can have several.
  const anySubject = question.ask === Ask.SUBJECT && isOpenEnded(question);
  return (truth?.hops ?? []).some((hop, i) => {
    const { literal } = truth!.nodes[i + 1]!;
    const { values, changes, identifying } = BUILT_IN.entryFor(hop, literal?.kind === LiteralKind.QUANTITY);
    const untold = authority === Authority.PUBLIC && hop.facts < FACTS_TO_TELL;
    if (hop.complete) return false;
    if (anySubject) return !(hop.identifying ?? identifying) && (untold || hop.severalSubjects > NEARLY_NEVER);
    if (values || changes || hop.lacksValues) return true;
    // Several dates or figures are rival reports of one value.
    if (literal && literal.kind !== LiteralKind.TEXT) return false;
    return untold || hop.cardinality >= Cardinality.FEW || hop.values > 1 || hop.severalObjects > NEARLY_NEVER;
  });
}
