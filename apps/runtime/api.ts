import { RecordService } from "../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { ReviewService } from "../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { RecordSearchService } from "../../libs/proto/halluhunter/audit/v1/search_pb.ts";
import { TrailService } from "../../libs/proto/halluhunter/audit/v1/trail_pb.ts";
import { AccessService } from "../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { CompareService } from "../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import { DeletionService } from "../../libs/proto/halluhunter/evaluator/v1/deletion_pb.ts";
import { HuntService } from "../../libs/proto/halluhunter/evaluator/v1/evaluator_pb.ts";
import { GateService } from "../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import { ProjectService } from "../../libs/proto/halluhunter/evaluator/v1/project_pb.ts";
import { RejudgeService } from "../../libs/proto/halluhunter/evaluator/v1/rejudge_pb.ts";
import { ScheduleService } from "../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { SuiteService } from "../../libs/proto/halluhunter/evaluator/v1/suite_pb.ts";
import { TrendService } from "../../libs/proto/halluhunter/evaluator/v1/trend_pb.ts";
import { WebhookService } from "../../libs/proto/halluhunter/evaluator/v1/webhook_pb.ts";
import { JudgeService } from "../../libs/proto/halluhunter/judge/v1/judge_pb.ts";
import { ChainService } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { CheckService } from "../../libs/proto/halluhunter/kg/v1/check_pb.ts";
import { GraphService } from "../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { SearchService } from "../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import { QuestionService } from "../../libs/proto/halluhunter/question_gen/v1/question_gen_pb.ts";
import { TargetService } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import type { Route, Transport } from "../../libs/rpc/route.ts";

/** The public services: all that the front door routes, and all that commands use. */
export const PUBLIC_API = {
  access: AccessService,
  projects: ProjectService,
  hunts: HuntService,
  suites: SuiteService,
  comparisons: CompareService,
  gates: GateService,
  schedules: ScheduleService,
  webhooks: WebhookService,
  records: RecordService,
  recordSearch: RecordSearchService,
  reviews: ReviewService,
  trails: TrailService,
  deletions: DeletionService,
  graphs: GraphService,
  checks: CheckService,
  chains: ChainService,
  search: SearchService,
  questions: QuestionService,
  targets: TargetService,
  trends: TrendService,
  judge: JudgeService,
  rejudging: RejudgeService,
};

export const publicRoutes = (transport: Transport): Route[] =>
  Object.values(PUBLIC_API).map((service) => ({ service, transport }));
