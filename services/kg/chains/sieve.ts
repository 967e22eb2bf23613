// Quick tests on single facts, which keep hopeless chains out of a draw. question-gen has the last word.
import { curatedFor, isOverruled } from "../../../libs/domain/curated.ts";
import { isClosed, type Skip, warinessOf } from "../../../libs/domain/fairness.ts";
import { Fairness } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { Need } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { MAX_PATHS, recorded } from "./paths.ts";
import type { Study } from "./study.ts";
import { isTimeless } from "./time.ts";

/** These say what a thing is. "The country of the class of X" asks nothing. */
const CLASSIFYING = /^(instance of|subclass of|type|isa|is a)$/;

interface Traits {
  /** No longer chain has it. */
  barred: boolean;
  seldomAlone: boolean;
  unrecorded: boolean;
}

export class Sieve {
  readonly #study: Study;
  readonly #need: Need;
  readonly #limit: number;
  readonly #traits: Traits[];
  /** For each fact: 0 until it has been tested, then 1 if a chain can pass through it and 2 if not. */
  #passable: Uint8Array | undefined;

  constructor(study: Study, fairness: Fairness, need: Need) {
    const { graph } = study;
    this.#study = study;
    this.#need = need;
    this.#limit = warinessOf(fairness)[need === Need.ONE_OBJECT ? "answer" : "hop"];
    this.#traits = graph.content.relations.map(({ label, complete }, relation) => {
      const curated = curatedFor(label);
      const wary = fairness !== Fairness.LENIENT && !complete;
      const overruled = (): boolean =>
        isOverruled(curated, { ...graph.shapeOf(relation), facts: graph.factsWith(relation).length });
      return {
        barred: CLASSIFYING.test(label.toLowerCase()) || Boolean(curated.excluded),
        seldomAlone: wary && curated.values !== undefined && !overruled(),
        unrecorded: wary && Boolean(curated.unrecorded),
      };
    });
  }

  /** Why a chain that ends with this fact cannot meet the need, if that is plain. A dated fact's case never is. */
  objection(fact: number): Skip | undefined {
    const { graph } = this.#study;
    const relation = graph.content.predicates[fact]!;
    if (this.#need === Need.FALSEHOOD)
      return this.#traits[relation]!.unrecorded ? "nothing is surely false" : undefined;
    if (this.#need !== Need.ONE_OBJECT || !isTimeless(graph.qualifiersOf(fact))) return undefined;
    if (this.#valuesAt(fact) > 1) return "several answers";
    return this.#isSure(fact) ? undefined : "may have other answers";
  }

  /** Whether a longer chain can end with this fact. */
  canEnd(fact: number): boolean {
    return this.#canJoin(fact) && !this.objection(fact);
  }

  canPass(fact: number): boolean {
    this.#passable ??= new Uint8Array(this.#study.graph.facts.length);
    const most = this.#need === Need.ONE_OBJECT && this.#limit < 1 ? 1 : MAX_PATHS;
    this.#passable[fact] ||= this.#canJoin(fact) && this.#valuesAt(fact) <= most && this.#isSure(fact) ? 1 : 2;
    return this.#passable[fact] === 1;
  }

  #canJoin(fact: number): boolean {
    const { graph } = this.#study;
    return !this.#traits[graph.content.predicates[fact]!]!.barred && isTimeless(graph.qualifiersOf(fact));
  }

  #valuesAt(fact: number): number {
    const { graph } = this.#study;
    return graph.factsFrom(graph.content.subjects[fact]!, graph.content.predicates[fact]!).length;
  }

  #isSure(fact: number): boolean {
    const { subjects, predicates } = this.#study.graph.content;
    if (this.#traits[predicates[fact]!]!.seldomAlone) return false;
    return isClosed(recorded(this.#study, [subjects[fact]!], predicates[fact]!, this.#valuesAt(fact)), this.#limit);
  }
}
