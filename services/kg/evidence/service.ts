import { EvidenceService } from "../../../libs/proto/halluhunter/kg/v1/evidence_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch } from "../../../libs/rpc/validate.ts";
import { checkHops } from "../chains/chain.ts";
import { studyOf } from "../chains/study.ts";
import type { Library } from "../library.ts";
import { digestEvidence } from "./digest.ts";

export function evidenceRoute(library: Library): Route {
  return implement(EvidenceService, {
    async digestEvidence({ graph, questions }) {
      checkBatch("questions", questions);
      for (const { facts } of questions) checkHops(facts.length);
      const study = studyOf(await library.graph(graph));
      return { digests: questions.map((question) => digestEvidence(study, question)) };
    },
  });
}
