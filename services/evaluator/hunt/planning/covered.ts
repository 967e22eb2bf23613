import { chunks } from "../../../../libs/collections.ts";
import type { Fact } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { MeasureCoverageResponse } from "../../../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import type { Peers } from "../peers.ts";
import { survivingTopicNames } from "./topic-names.ts";

const ENTITIES_PER_REQUEST = 50_000;

/** The entities that a hunt has asked about. Each is sent to kg once, which returns the set in a compact form. */
export class Covered {
  readonly #unsent = new Set<string>();
  #measured: MeasureCoverageResponse | undefined;

  add(facts: readonly Fact[]): void {
    for (const { subject, object } of facts) this.#unsent.add(subject).add(object);
  }

  async measure(settings: HuntSettings, peers: Peers, signal: AbortSignal): Promise<MeasureCoverageResponse> {
    const { graph, suite } = settings;
    const topics = suite
      ? [...(await survivingTopicNames(peers, graph, settings.topics, signal)).keys()]
      : settings.topics;
    const send = (entities: string[]): Promise<MeasureCoverageResponse> =>
      peers.search.measureCoverage(
        { graph, topics, entities, visited: this.#measured?.visited ?? new Uint8Array() },
        { signal },
      );
    for (const entities of chunks([...this.#unsent], ENTITIES_PER_REQUEST)) this.#measured = await send(entities);
    this.#unsent.clear();
    this.#measured ??= await send([]);
    return this.#measured;
  }
}
