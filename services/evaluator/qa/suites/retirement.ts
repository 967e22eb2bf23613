import type { Question } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Chain } from "../../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { type Corrections, loadCorrections } from "../../../../libs/review/corrections.ts";
import type { CallOptions } from "../../../../libs/rpc/route.ts";
import type { Peers } from "../../hunt/peers.ts";

/** With neither field set, the question is still valid. */
export interface Standing {
  /** Why it no longer counts. */
  retired?: string;
  /** Set if its facts have changed: the chains to ask about in its place. */
  successors?: Chain[];
}

/** Says which questions have changed or no longer count, by one version of their graph and by what review has found. */
export class Retirement {
  /** As "name@version". */
  readonly graph: string;
  readonly corrections: Corrections;
  readonly #peers: Peers;
  readonly #options: CallOptions;

  private constructor(graph: string, corrections: Corrections, peers: Peers, options: CallOptions) {
    this.graph = graph;
    this.corrections = corrections;
    this.#peers = peers;
    this.#options = options;
  }

  /** Without `reviews`, all of them count. */
  static async load(
    peers: Peers,
    by: { graph: string; reviews?: number | undefined },
    options: CallOptions,
  ): Promise<Retirement> {
    return new Retirement(by.graph, await loadCorrections(peers.reviews, by, options), peers, options);
  }

  /** For each of a page of questions, all of which were made on the graph `madeOn`. */
  async standings(questions: Question[], madeOn: string): Promise<Standing[]> {
    const { graph } = this;
    const { changes } =
      madeOn === graph
        ? { changes: [] }
        : await this.#peers.changes.findChanges({ madeOn, graph, questions }, this.#options);
    return questions.map((question, i) => {
      const rejection = this.corrections.rejection(question);
      if (rejection) return { retired: rejection };
      if (!changes[i]?.changed) return {};
      const { successors } = changes[i];
      return successors.length > 0 ? { successors } : { retired: "its fact is gone" };
    });
  }
}
