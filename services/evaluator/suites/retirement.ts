import type { Question } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Corrections, loadCorrections } from "../../../libs/review/corrections.ts";
import type { CallOptions } from "../../../libs/rpc/route.ts";
import type { Peers } from "../peers.ts";

/** Says which questions no longer count, by one version of their graph and by what review has found. */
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

  /** For each of a page of questions, all of which stood on the graph `madeOn`: why it is retired, if it is. */
  async reasons(questions: Question[], madeOn: string): Promise<(string | undefined)[]> {
    const digests = async (graph: string): Promise<string[]> =>
      madeOn === this.graph
        ? []
        : (await this.#peers.evidence.digestEvidence({ graph, questions }, this.#options)).digests;
    const [then, now] = [await digests(madeOn), await digests(this.graph)];
    return questions.map(
      (question, i) =>
        this.corrections.rejection(question) ?? (then[i] === now[i] ? undefined : "the graph has changed"),
    );
  }
}
