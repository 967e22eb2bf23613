import { createHash } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { MAX_CHECKED_FACTS } from "../../../../libs/domain/check-summary.ts";
import { isIn } from "../../../../libs/domain/project.ts";
import { suiteSources } from "../../../../libs/domain/regression.ts";
import { huntStates } from "../../../../libs/domain/words.ts";
import { Fault, failedPrecondition, invalid, quote } from "../../../../libs/errors.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import {
  Ask,
  type Question,
  QuestionSchema,
  type Record,
} from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Hunt, HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { SuiteSource } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import {
  type CreateSuiteRequest,
  type Suite,
  SuiteSchema,
  SuiteService,
} from "../../../../libs/proto/halluhunter/evaluator/v1/suite_pb.ts";
import { loadCorrections } from "../../../../libs/review/corrections.ts";
import { wasCalledWrong, whyUntrusted } from "../../../../libs/review/marks.ts";
import { implement, type Route } from "../../../../libs/rpc/route.ts";
import { checkName, inRange, oneOf, pageByName } from "../../../../libs/rpc/validate.ts";
import type { Context } from "../../hunt/context.ts";
import { resolveSettings } from "../../hunt/manifest.ts";
import { huntMessage } from "../../hunt/store/hunts.ts";
import { askedIn, control, draw, sameFacts } from "./sources.ts";
import { Suites } from "./store.ts";

const MAX_QUESTIONS = 100_000;
/** Enough for a gate to notice a drop of five points. */
const DEFAULT_QUESTIONS = 1000;

const { DRAW, FIRST_ROUND, FINDINGS, SAME_FACTS, CONTROL, FACTS } = SuiteSource;

interface Gathered {
  questions: Question[];
  settings: HuntSettings;
  hunt?: Hunt;
}

const checkSize = (count: number): number => inRange("The number of questions in a suite", count, 1, MAX_QUESTIONS);

async function fromDraw({ peers }: Context, given: HuntSettings | undefined, signal: AbortSignal): Promise<Gathered> {
  const sized = given && { ...given, questions: checkSize(given.questions ?? DEFAULT_QUESTIONS) };
  const settings = await resolveSettings(sized, peers);
  if (settings.questionSettings!.rewriter) {
    throw invalid("A draw has no rewriter. Run a hunt of one round with it, and freeze that with --first-round-of.");
  }
  return { settings, questions: await draw(settings, peers, signal) };
}

async function fromFacts({ peers }: Context, request: CreateSuiteRequest, signal: AbortSignal): Promise<Gathered> {
  inRange("The number of facts", request.facts.length, 1, MAX_CHECKED_FACTS);
  const settings = await resolveSettings(request.settings, peers);
  const chains = request.facts.map((fact) => create(QuestionSchema, { facts: [fact], ask: Ask.OBJECT }));
  const corrections = await loadCorrections(peers.reviews, settings, { signal });
  const questions = (await sameFacts(chains, settings, peers, signal)).filter((each) => !corrections.rejection(each));
  if (questions.length > 0) return { settings: { ...settings, topics: [], hops: [1], ask: [Ask.OBJECT] }, questions };
  throw failedPrecondition(
    `${settings.graph} gives no fair question on these facts. If it has changed, check the log again.`,
  );
}

async function fromHunt(context: Context, request: CreateSuiteRequest, signal: AbortSignal): Promise<Gathered> {
  const { source, huntId } = request;
  const { peers, hunts } = context;
  const hunt = huntMessage(await hunts.get(checkName("The hunt's id", huntId)));
  if (hunt.state !== HuntState.FINISHED && hunt.state !== HuntState.CANCELLED) {
    throw failedPrecondition(`Hunt ${quote(huntId)} is ${huntStates.word(hunt.state)}. Finish or cancel it first.`);
  }
  const settings = { ...hunt.manifest!.settings!, reviews: undefined };
  const corrections = await loadCorrections(peers.reviews, settings, { signal });
  // A control suite avoids all findings, even those that are too doubtful for the other suites.
  const isFinding = (record: Record): boolean =>
    wasCalledWrong(record) && (source === CONTROL || !whyUntrusted(record, corrections));
  const asked = await (source === FIRST_ROUND
    ? askedIn(peers, huntId, ({ question }) => !corrections.rejection(question!), signal, 1)
    : askedIn(peers, huntId, isFinding, signal));
  if (asked.length === 0) {
    throw failedPrecondition(
      `Hunt ${quote(huntId)} has no ${source === FIRST_ROUND ? "records" : "findings"} that still count.`,
    );
  }
  if (source === FIRST_ROUND || source === FINDINGS) return { hunt, settings, questions: asked };
  const made =
    source === SAME_FACTS
      ? await sameFacts(asked, settings, peers, signal)
      : await control(asked, settings, checkSize(request.questions ?? asked.length), peers, signal);
  const questions = made.filter((question) => !corrections.rejection(question));
  if (questions.length > 0) return { hunt, settings, questions };
  const lacking =
    source === SAME_FACTS ? "of another type about the findings' facts" : "apart from the findings' facts";
  throw failedPrecondition(`The graph of hunt ${quote(huntId)} gives no fair question ${lacking}.`);
}

function suiteOf(name: string, source: SuiteSource, { questions, settings, hunt }: Gathered, createdBy: string): Suite {
  const digest = createHash("sha256");
  for (const { id, expected } of questions) digest.update(JSON.stringify([id, expected]));
  const { graph, topics, hops, ask, seed, questionSettings } = settings;
  const types = [...new Set(questions.map(({ type }) => type))].sort();
  return create(SuiteSchema, {
    label: {
      ...{ name, source, version: digest.digest("hex").slice(0, 12) },
      ...(hunt && { huntId: hunt.id, targetModel: hunt.manifest!.targetModel }),
    },
    questions: checkSize(questions.length),
    // A run asks the questions as they are, so no model rewrites them again.
    settings: { graph, topics, types, hops, ask, seed, questionSettings: { ...questionSettings!, rewriter: "" } },
    createTime: timestampNow(),
    createdBy,
  });
}

export function suiteRoute(context: Context): Route {
  const suites = new Suites(context.tables);
  return implement(SuiteService, {
    async createSuite(request, { signal = new AbortController().signal, caller = "" }) {
      const name = checkName("The suite's name", request.name);
      const source = request.source || DRAW;
      oneOf("source", suiteSources.word(source), suiteSources.values.map(suiteSources.word));
      const gathered = await (source === DRAW
        ? fromDraw(context, request.settings, signal)
        : (source === FACTS ? fromFacts : fromHunt)(context, request, signal));
      const made = suiteOf(name, source, gathered, caller);
      await suites.insert(made, gathered.questions, () =>
        context.peers.graphs.getGraph({ graph: made.settings!.graph }),
      );
      const suite = await suites.get(name);
      if (suite.label!.version === made.label!.version) return { suite };
      throw new Fault(
        "already_exists",
        `There is a suite ${quote(name)} already, with other questions. Choose another name, or delete it.`,
      );
    },

    getSuite: async ({ name }) => ({ suite: await suites.get(name) }),

    async listSuites(request, { project }) {
      const own = (await suites.list()).filter(({ name }) => isIn(name, project));
      const { page, nextPageToken } = pageByName(own, request);
      return { suites: page.map(({ suite }) => suite), nextPageToken };
    },

    async *exportSuite({ name }) {
      for await (const questions of suites.questions(await suites.get(name))) yield { questions };
    },

    async deleteSuite({ name }) {
      await suites.get(name);
      await suites.remove(name);
      return {};
    },
  });
}
