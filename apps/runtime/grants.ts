// The least role that may call each public method. A method that is not here is denied to all.
import type { DescService } from "@bufbuild/protobuf";
import { Role } from "../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { pathOf } from "../../libs/rpc/route.ts";
import { PUBLIC_API } from "./api.ts";

export const ANYONE = "anyone";

type Grant = Role | typeof ANYONE;
type Api = typeof PUBLIC_API;

const { CHECKER, VIEWER, REVIEWER, RUNNER, OPERATOR } = Role;

/** A checker only checks replies. A viewer only reads. A runner spends and adds. Deleting, keys, sharing, baselines and schedules need an operator. */
const GRANTS: { [Service in keyof Api]?: { [Method in keyof Api[Service]["method"]]?: Grant } } = {
  access: {
    getSignIn: ANYONE,
    signIn: ANYONE,
    signOut: VIEWER,
    getCaller: VIEWER,
    createKey: OPERATOR,
    listKeys: OPERATOR,
    revokeKey: OPERATOR,
  },
  projects: { listShares: VIEWER, listChanges: VIEWER, shareGraph: OPERATOR },
  hunts: {
    getHunt: VIEWER,
    listHunts: VIEWER,
    watchHunt: VIEWER,
    getSummary: VIEWER,
    previewQuestions: VIEWER,
    startHunt: RUNNER,
    pauseHunt: RUNNER,
    resumeHunt: RUNNER,
    cancelHunt: RUNNER,
    deleteGraph: OPERATOR,
  },
  records: { listRecords: VIEWER, exportRecords: VIEWER },
  recordSearch: { searchRecords: VIEWER },
  reviews: { listQueue: VIEWER, countReviews: VIEWER, listCorrections: VIEWER, reviewRecord: REVIEWER },
  trails: { listTrails: VIEWER, listEntries: VIEWER, verifyTrail: VIEWER },
  deletions: { deleteHunt: OPERATOR, deleteOldHunts: OPERATOR },
  graphs: {
    getGraph: VIEWER,
    listGraphs: VIEWER,
    getTopic: VIEWER,
    listSections: VIEWER,
    exportGraph: VIEWER,
    diffGraphs: VIEWER,
    getImportProgress: VIEWER,
    importGraph: RUNNER,
    previewImport: RUNNER,
    importSource: RUNNER,
  },
  checks: { check: CHECKER },
  chains: { drawChains: VIEWER, lookUpChains: VIEWER },
  search: { findSimilar: VIEWER, measureCoverage: VIEWER, profileChains: VIEWER, prepareEmbedding: RUNNER },
  questions: { makeQuestions: VIEWER, getTemplates: VIEWER, surveyGraph: VIEWER },
  targets: { listTargets: VIEWER, getTarget: VIEWER, estimateCalls: VIEWER, getSpending: VIEWER, checkTarget: RUNNER },
  suites: { getSuite: VIEWER, listSuites: VIEWER, exportSuite: VIEWER, createSuite: RUNNER, deleteSuite: OPERATOR },
  comparisons: { compareHunts: VIEWER },
  gates: {
    getGate: VIEWER,
    checkGate: VIEWER,
    listLatestGates: VIEWER,
    listBaselines: VIEWER,
    approveBaseline: OPERATOR,
    deleteBaseline: OPERATOR,
  },
  schedules: { listSchedules: VIEWER, setSchedule: OPERATOR, deleteSchedule: OPERATOR },
  webhooks: { listDeliveries: VIEWER },
  trends: { getTrends: VIEWER, listTargetStates: VIEWER },
  judge: { judgeReplies: RUNNER, prepareJudge: RUNNER },
  rejudging: { rejudgeHunt: RUNNER, askAgain: RUNNER },
};

const BY_PATH = new Map<string, Grant>([
  ["/metrics", VIEWER],
  ["/grpc.health.v1.Health/Check", ANYONE],
  ["/grpc.health.v1.Health/Watch", ANYONE],
  ["/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", VIEWER],
  ["/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", VIEWER],
  ...Object.entries(GRANTS).flatMap(([name, grants]) => {
    const service: DescService = PUBLIC_API[name as keyof Api];
    return Object.entries<Grant>(grants).map(([method, grant]) => [pathOf(service.method[method]!), grant] as const);
  }),
]);

export const grantOf = (path: string): Grant | undefined => BY_PATH.get(path);

/** These need more than a viewer because of what they cost. They change nothing. */
const ONLY_COSTLY = /\/(ListKeys|PrepareEmbedding|CheckTarget|JudgeReplies|PrepareJudge|AskAgain|PreviewImport)$/;

export const isChange = (path: string): boolean =>
  ![ANYONE, CHECKER, VIEWER].includes(grantOf(path)!) && !ONLY_COSTLY.test(path);
