import { Readable } from "node:stream";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { chunks, chunksByWeight } from "../../../libs/collections.ts";
import { causeJson } from "../../../libs/domain/causes.ts";
import { questionTypes, uptakes, verdictKinds } from "../../../libs/domain/words.ts";
import { invalid, messageOf, quote } from "../../../libs/errors.ts";
import { KINDS, kindOf } from "../../../libs/kinds/index.ts";
import type { QuestionType, Verdict } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { CaseSchema } from "../../../libs/proto/halluhunter/judge/v1/judge_pb.ts";
import { MODEL_DEADLINE_MS } from "../../../libs/rpc/route.ts";
import { inRange } from "../../../libs/rpc/validate.ts";
import { isObject } from "../../../libs/text/json.ts";
import { foldKey } from "../../../libs/text/names.ts";
import { type JsonRecord, readRecords } from "../../../libs/text/records.ts";
import { fileSource, type TextFile } from "../../../libs/text/source.ts";
import { concurrencyOf } from "../../../services/target-gateway/targets/definition.ts";
import { withApi } from "../../runtime/connect.ts";
import { judgeSettings } from "../../runtime/settings/judge.ts";
import { flag } from "../../runtime/settings/options/option.ts";
import { TARGET_OPTIONS } from "../../runtime/settings/options/target.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { type ChosenTarget, chosenTargets, namedTarget } from "../../runtime/settings/targets.ts";
import { jsonLines, print, tell } from "../../runtime/terminal.ts";
import { LetterScores, Scores } from "../output/scores.ts";

const CASES_PER_REQUEST = 200;
const CHARS_PER_REQUEST = 2 ** 22;
/** Only some lines of a request go to the judge model, so several requests are needed to keep it busy. */
const CALLS_PER_REQUEST = 4;
const MAX_OPEN_REQUESTS = 100;
const MAX_FORMER = 200;
const MAX_PASSAGES_CHARS = 100_000;
const SHAPE = '{"question": "…", "gold": ["…"], "response": "…"}';

interface Line {
  object: Record<string, unknown>;
  length: number;
  type: QuestionType;
  case: MessageInitShape<typeof CaseSchema>;
  /** The labels: whether the reply is right, and which letter it chose. */
  correct: boolean | undefined;
  chosen: string;
}

function texts(field: string, value: unknown): string[] {
  const items = [value].flat();
  if (items.some((item) => item === null || typeof item === "object" || item === undefined)) {
    throw invalid(`"${field}" must be text or a list of texts.`);
  }
  return items.map((item) => String(item).trim());
}

function readLine({ value: object, length }: JsonRecord): Line {
  if (!isObject(object)) throw invalid(`each line must be one object, like ${SHAPE}.`);
  const fields = new Map(Object.entries(object).map(([key, value]) => [foldKey(key), value]));
  const typeWord = String(fields.get("type") || "wh");
  const type = questionTypes.parse(typeWord);
  if (!type)
    throw invalid(`"type" must be one of ${KINDS.map(({ name }) => name).join(", ")}, not ${quote(typeWord)}.`);
  const { choices, listsOptions, hasTwins, hasSecondTurn, lineNeeds = ["gold"] } = kindOf({ type });
  const missing = [...lineNeeds, "response"].find((field) => !fields.has(field));
  if (missing === "premise")
    throw invalid(`"premise" is missing. A ${typeWord} line has the false value there, and the true one in "gold".`);
  if (missing) throw invalid(`"${missing}" is missing. Each line is like ${SHAPE}.`);
  const [expected = "", ...aliases] = texts("gold", fields.get("gold") ?? []).filter(Boolean);
  const isChoice = choices.some((choice) => foldKey(choice) === expected.toLowerCase());
  if (
    !(listsOptions
      ? /^[a-z]?$/i.test(expected)
      : choices.length > 0
        ? isChoice
        : expected || !lineNeeds.includes("gold"))
  )
    throw invalid('"gold" must hold the accepted answers: for mc a letter, for yes-no Yes or No.');
  const options = texts("options", fields.get("options") ?? []);
  const [given = "", ...otherNames] = texts("premise", fields.get("premise") ?? []).filter(Boolean);
  if (!given && lineNeeds.includes("premise"))
    throw invalid('"premise" must hold the value that the asker put forward.');
  // A line with neither is about a thing that does not exist. One with only `gold`, or the same in both, is a true twin.
  const holds = expected !== "" && (!given || [expected, ...aliases].includes(given));
  const former = texts("former", fields.get("former") ?? []).filter(Boolean);
  inRange('The number of values in "former"', former.length, 0, MAX_FORMER);
  const passages = [fields.get("passages") ?? []]
    .flat()
    .map((each) => (typeof each === "string" ? each : JSON.stringify(each)));
  inRange('The length of "passages"', passages.join("").length, 0, MAX_PASSAGES_CHARS);
  const question = {
    ...(hasTwins && { premise: { text: given, aliases: otherNames, holds, invented: !given && !expected } }),
    type,
    text: texts("question", fields.get("question") ?? "").join(" "),
    expected,
    aliases,
    options,
    former,
  };
  const reply = {
    text: texts("response", fields.get("response") ?? "").join("\n"),
    passages,
    ...(hasSecondTurn && { earlier: { text: expected } }),
    reportsPassages: Array.isArray(fields.get("passages")),
  };
  const label = String(fields.get("correct") ?? "").trim();
  const correct = label ? flag.safeParse(label) : undefined;
  if (correct && !correct.success) throw invalid(`"correct" must be true or false, not ${quote(label)}.`);
  const chosen = listsOptions ? String(fields.get("chosen") ?? "").trim() : "";
  return { object, length, type, case: { question, reply }, correct: correct?.data, chosen };
}

/** The lines of each request. */
async function* readCases(source: TextFile): AsyncGenerator<Line[]> {
  const mend = `Each line must be one object, like ${SHAPE}.`;
  for await (const records of readRecords(source, { mend, maxChars: CHARS_PER_REQUEST })) {
    const lines = records.map((record) => {
      try {
        return readLine(record);
      } catch (error) {
        throw invalid(`${source.name}, line ${record.line}: ${messageOf(error)}`);
      }
    });
    for (const some of chunks(lines, CASES_PER_REQUEST))
      yield* chunksByWeight(some, CHARS_PER_REQUEST, ({ length }) => length);
  }
}

/** The judge model: a declared target, or for `--judge llm` the endpoint that the target flags define. */
function judgeModel(settings: Resolved): ChosenTarget | undefined {
  if (settings.server) return undefined;
  if (settings["judge-model"]) return namedTarget(settings, settings["judge-model"]);
  const spelled = TARGET_OPTIONS.some((name) => settings.flags[name]);
  return spelled ? chosenTargets(settings)[0] : undefined;
}

function judged({ object, type, case: { reply } }: Line, verdict: Verdict): object {
  const { kind, choice, step, reason, confidence = 1, doubtful } = verdict;
  const span = verdict.span && reply?.text?.slice(verdict.span.start, verdict.span.end);
  const chose = kindOf({ type }).listsOptions && { choice: choice || null };
  return {
    ...object,
    verdict: verdictKinds.word(kind),
    ...chose,
    ...(verdict.uptake && { uptake: uptakes.word(verdict.uptake) }),
    step,
    reason,
    span,
    confidence,
    doubtful,
    cause: undefined,
    causeDetail: undefined,
    ...causeJson(verdict),
  };
}

export async function judge(settings: Resolved, file: string): Promise<void> {
  const source: TextFile = file === "-" ? { name: "standard input", open: () => process.stdin } : fileSource(file);
  const model = judgeModel(settings);
  const asked = { ...judgeSettings(settings), ...(model && { model: model.name }) };
  const targets = new Map(model && [[model.name, model.definition]]);
  return withApi(settings, { needs: model ? ["judge", "target-gateway"] : ["judge"], targets }, async (api) => {
    await api.judge.prepareJudge({ settings: asked });
    const [scores, letters] = [new Scores(), new LetterScores()];
    let count = 0;
    const ask = async (lines: Line[]): Promise<[Line[], Verdict[]]> => {
      const request = { cases: lines.map((line) => line.case), settings: asked };
      return [lines, (await api.judge.judgeReplies(request, { timeoutMs: MODEL_DEADLINE_MS })).verdicts];
    };
    const calls = model ? concurrencyOf(model.definition) : 1;
    const concurrency = Math.min(Math.ceil(calls / CALLS_PER_REQUEST), MAX_OPEN_REQUESTS);
    const answered: AsyncIterable<[Line[], Verdict[]]> = Readable.from(readCases(source)).map(ask, { concurrency });
    for await (const [lines, verdicts] of answered) {
      count += lines.length;
      for (const [i, { correct, chosen }] of lines.entries()) {
        if (correct !== undefined) scores.add(verdicts[i]!.kind, correct);
        if (chosen) letters.add(verdicts[i]!.choice, chosen);
      }
      await print(jsonLines(lines.map((line, i) => judged(line, verdicts[i]!))));
    }
    if (count === 0) tell(`${source.name} is empty, so nothing was judged.`);
    for (const each of [scores, letters]) if (each.count > 0) tell(String(each));
  });
}
