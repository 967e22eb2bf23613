// Filters a draw by the rules of fairness that a single fact can fail, which is far cheaper than making its question.
import { type Curated, isOverruled } from "../english/wording/relations.ts";
import { Fairness } from "../proto/halluhunter/common/v1/settings_pb.ts";
import { Cardinality, Need } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import { isClosed, isRefutable, leadsOn, type Recorded, type Skip } from "./facts.ts";
import { MAX_PATHS, recorded } from "./paths.ts";
import { isPoorStep } from "./shortcuts.ts";
import type { Study } from "./study.ts";
import { reasonToSkipFact } from "./subjects.ts";

/** These say what a thing is. "The country of the class of X" asks nothing. */
const CLASSIFYING = /^(instance of|subclass of|type|isa|is a)$/;

const OBJECTIONS = [
  undefined,
  "nothing is surely false",
  "changes with time",
  "several answers",
  "may have other answers",
] as const;

export class Sieve {
  readonly #study: Study;
  readonly #need: Need;
  readonly #fairness: Fairness;
  /** By relation. */
  readonly #curated: Curated[];
  readonly #barred: boolean[];
  readonly #deadEnds: boolean[];
  /** For each fact: 0 until it has been tested, then 1 if a chain can pass through it and 2 if not. */
  #passable: Uint8Array | undefined;
  /** The same for ending with it. */
  #endable: Uint8Array | undefined;
  /** For each fact: 0 until it has been tested, then 1 more than its objection's place in the list. */
  #objections: Uint8Array | undefined;

  constructor(study: Study, fairness: Fairness, need: Need) {
    const { graph } = study;
    const { relations } = graph.content;
    this.#study = study;
    this.#need = need;
    this.#fairness = fairness;
    this.#curated = study.profile.relations.map(({ curated }, relation) => {
      const overruled =
        curated.values && isOverruled(curated, { ...graph.shapeOf(relation), facts: graph.factsWith(relation).length });
      return overruled ? { ...curated, values: undefined } : curated;
    });
    this.#barred = relations.map(
      ({ label }, i) => CLASSIFYING.test(label.toLowerCase()) || Boolean(this.#curated[i]!.excluded),
    );
    const { isPublic, relations: profiles } = study.profile;
    this.#deadEnds = profiles.map(
      ({ cardinality }) => fairness !== Fairness.LENIENT && isPublic && cardinality === Cardinality.OPEN,
    );
  }

  /** Why a chain that ends with this fact cannot meet the need, if the fact alone shows it. */
  objection(fact: number): Skip | undefined {
    if (this.#need === Need.UNSPECIFIED) return undefined;
    this.#objections ??= new Uint8Array(this.#study.graph.content.subjects.length);
    this.#objections[fact] ||= 1 + OBJECTIONS.indexOf(this.#findObjection(fact));
    return OBJECTIONS[this.#objections[fact]! - 1];
  }

  #findObjection(fact: number): (typeof OBJECTIONS)[number] {
    const step = this.#stepOf(fact);
    const isTimeless = this.#study.isTimeless(fact);
    if (this.#need === Need.FALSEHOOD) {
      if (!isRefutable(step, this.#fairness)) return "nothing is surely false";
      const hasHadSeveral = isTimeless && step.values > 1 && !step.complete && this.#curatedOf(fact).present;
      return hasHadSeveral && this.#fairness !== Fairness.LENIENT ? "changes with time" : undefined;
    }
    if (!isTimeless) return undefined;
    if (step.values > 1) return "several answers";
    return isClosed(step, this.#curatedOf(fact), this.#fairness, "answer") ? undefined : "may have other answers";
  }

  /** Whether a longer chain can end with this fact. */
  canEnd(fact: number): boolean {
    this.#endable ??= new Uint8Array(this.#study.graph.content.subjects.length);
    this.#endable[fact] ||= this.#canJoin(fact) && !this.objection(fact) && this.#isWorthAsking(fact, true) ? 1 : 2;
    return this.#endable[fact] === 1;
  }

  /** Whether the fact's relation alone shows that no chain can go on from it. */
  isDeadEnd(fact: number): boolean {
    return this.#deadEnds[this.#study.graph.content.predicates[fact]!]!;
  }

  canPass(fact: number): boolean {
    if (this.isDeadEnd(fact)) return false;
    this.#passable ??= new Uint8Array(this.#study.graph.content.subjects.length);
    this.#passable[fact] ||= this.#canJoin(fact) && this.#leadsOn(fact) && this.#isWorthAsking(fact, false) ? 1 : 2;
    return this.#passable[fact] === 1;
  }

  #leadsOn(fact: number): boolean {
    const step = this.#stepOf(fact);
    const toOne = this.#need === Need.ONE_OBJECT;
    const most = toOne && this.#fairness !== Fairness.LENIENT ? 1 : MAX_PATHS;
    return step.values <= most && leadsOn(step, this.#curatedOf(fact), this.#fairness, toOne ? "answer" : "hop");
  }

  #canJoin(fact: number): boolean {
    const { graph } = this.#study;
    return !this.#barred[graph.content.predicates[fact]!] && this.#study.isTimeless(fact);
  }

  #isWorthAsking(fact: number, isLast: boolean): boolean {
    if (this.#fairness === Fairness.LENIENT) return true;
    if (isPoorStep(this.#study, fact, isLast, this.#need !== Need.ONE_OBJECT)) return false;
    return !reasonToSkipFact(this.#study, fact) || this.#stepOf(fact).complete;
  }

  #curatedOf(fact: number): Curated {
    return this.#curated[this.#study.graph.content.predicates[fact]!]!;
  }

  #stepOf(fact: number): Recorded {
    const { graph } = this.#study;
    const [subject, relation] = [graph.content.subjects[fact]!, graph.content.predicates[fact]!];
    return recorded(this.#study, fact, [subject], graph.countFrom(subject, relation), this.#fairness);
  }
}
