import { retryOnOutage } from "../../../../libs/async.ts";
import { chunks, getOrAdd, groupBy } from "../../../../libs/collections.ts";
import { chainKey } from "../../../../libs/domain/question.ts";
import { MAX_ROUNDS } from "../../../../libs/domain/record.ts";
import { DEFAULT_TYPES, expectedChoiceOf, expectedChoices } from "../../../../libs/kinds/index.ts";
import type { Question, QuestionType, Record } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { Random } from "../../../../libs/random.ts";
import type { Peers } from "../../hunt/peers.ts";
import { balance } from "../../hunt/planning/slots.ts";
import { survivingTopicNames } from "../../hunt/planning/topic-names.ts";
import { graphSource, planFirstRound } from "../../hunt/source.ts";

const PER_REQUEST = 1000;

/** With near distractors, this waits for the embedding to be trained. */
export const draw = async (settings: HuntSettings, peers: Peers, signal: AbortSignal): Promise<Question[]> =>
  (await retryOnOutage(() => planFirstRound([graphSource(peers)], { settings }, signal), signal)).questions;

/** The questions of the hunt's records that are `wanted`, in order, from the rounds before `beforeRound`. */
export async function askedIn(
  { records: audit }: Peers,
  huntId: string,
  wanted: (record: Record) => boolean,
  signal: AbortSignal,
  beforeRound = MAX_ROUNDS,
): Promise<Question[]> {
  const questions: Question[] = [];
  let pageToken = "";
  do {
    const { records, nextPageToken } = await audit.listRecords(
      { huntId, pageToken, pageSize: PER_REQUEST },
      { signal },
    );
    const early = records.filter(({ round }) => round < beforeRound);
    questions.push(...early.filter(wanted).map(({ question }) => question!));
    pageToken = early.length < records.length ? "" : nextPageToken;
  } while (pageToken);
  return questions;
}

/** As in appendix N of the paper: a model that has only learned the findings by heart fails these. */
export async function sameFacts(
  findings: Question[],
  { graph, seed, questionSettings }: HuntSettings,
  peers: Peers,
  signal: AbortSignal,
): Promise<Question[]> {
  const topics = findings.map(({ topic }) => topic);
  const topicNames = await survivingTopicNames(peers, graph, topics, signal);
  const turns = new Map<QuestionType, string[]>();
  const random = new Random(seed, "same facts");
  // Each expected answer comes once before any comes twice.
  const nextExpected = (type: QuestionType): string => {
    const left = getOrAdd(turns, type, () => []);
    if (left.length === 0) left.push(...random.shuffle([...expectedChoices(type)]));
    return left.pop()!;
  };
  const wanted = [...groupBy(findings, ({ facts }) => chainKey(facts)).values()].flatMap((found) => {
    const { facts, ask, topic } = found[0]!;
    // The fact behind an invented thing was not asked about, so another thing is invented in its place.
    const forms = found.every(({ premise }) => premise?.invented)
      ? [{ type: found[0]!.type, expected: expectedChoiceOf(found[0]!) }]
      : DEFAULT_TYPES.filter((type) => !found.some((finding) => finding.type === type)).map((type) => ({
          type,
          expected: nextExpected(type),
        }));
    return forms.map((form) => ({ topic, order: { facts, ask, ...form, topicName: topicNames.get(topic) ?? "" } }));
  });
  const questions: Question[] = [];
  for (const chunk of chunks(wanted, PER_REQUEST)) {
    const orders = chunk.map(({ order }) => order);
    const request = { graph, orders, seed: `${seed}/same facts`, settings: questionSettings };
    const { made } = await retryOnOutage(() => peers.questions.makeQuestions(request, { signal }), signal);
    for (const [i, { result }] of made.entries()) {
      if (result.case === "question") questions.push({ ...result.value, topic: chunk[i]!.topic });
    }
  }
  return balance(questions);
}

/** `count` random questions that share no fact with the findings; fewer only when the graph has no more. */
export async function control(
  findings: Question[],
  settings: HuntSettings,
  count: number,
  peers: Peers,
  signal: AbortSignal,
): Promise<Question[]> {
  const factKeys = ({ facts }: Question): string[] => facts.map((fact) => chainKey([fact]));
  const found = new Set(findings.flatMap(factKeys));
  // The hunt's own seed would draw its round 0 again, and leave the questions that the target is known to get right.
  const seed = new Random(settings.seed, "control").below(2 ** 32);
  for (let size = 2 * count; ; size *= 2) {
    const drawn = await draw({ ...settings, seed, questions: size }, peers, signal);
    const apart = drawn.filter((question) => !factKeys(question).some((key) => found.has(key)));
    let chosen: Question[] = [];
    for (let taken = 0; chosen.length < count && taken < apart.length; ) {
      taken += count - chosen.length;
      chosen = balance(apart.slice(0, taken));
    }
    if (chosen.length >= count || drawn.length < size) return chosen.slice(0, count);
  }
}
