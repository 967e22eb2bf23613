import { RecordService, SealService } from "../../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { ReviewService } from "../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { ProjectService } from "../../../libs/proto/halluhunter/evaluator/v1/project_pb.ts";
import { GradingService, JudgeService } from "../../../libs/proto/halluhunter/judge/v1/judge_pb.ts";
import { AnswerService } from "../../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import { ChainService } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { EvidenceService } from "../../../libs/proto/halluhunter/kg/v1/evidence_pb.ts";
import { GraphRemovalService, GraphService } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { SearchService } from "../../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import { QuestionService, RewriteService } from "../../../libs/proto/halluhunter/question_gen/v1/question_gen_pb.ts";
import { LedgerService, TargetService } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { type Clients, createClients, type Transport } from "../../../libs/rpc/route.ts";

const SERVICES = {
  graphs: GraphService,
  projects: ProjectService,
  removals: GraphRemovalService,
  answers: AnswerService,
  chains: ChainService,
  changes: EvidenceService,
  search: SearchService,
  questions: QuestionService,
  rewrites: RewriteService,
  targets: TargetService,
  ledger: LedgerService,
  judge: JudgeService,
  grading: GradingService,
  seals: SealService,
  records: RecordService,
  reviews: ReviewService,
};

export type Peers = Clients<typeof SERVICES>;

export const connectPeers = (transport: Transport): Peers => createClients(SERVICES, transport);
