import type { MessageInitShape } from "@bufbuild/protobuf";
import { chunks, chunksByWeight } from "../../../libs/collections.ts";
import { foldKey } from "../../../libs/domain/names.ts";
import { questionTypes, verdictKinds } from "../../../libs/domain/words.ts";
import { invalid, messageOf, quote } from "../../../libs/errors.ts";
import { QuestionType } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { CaseSchema } from "../../../libs/proto/halluhunter/judge/v1/judge_pb.ts";
import { isObject } from "../../../libs/text/json.ts";
import { type JsonRecord, readRecords } from "../../../libs/text/records.ts";
import { fileSource, type Source } from "../../../libs/text/source.ts";
import { EXIT } from "../exit.ts";
import { withApi } from "../launch/connect.ts";
import { jsonLines, print, tell } from "../output/terminal.ts";
import type { Resolved } from "../settings/settings.ts";

const CASES_PER_REQUEST = 200;
const CHARS_PER_REQUEST = 2 ** 22;
const SHAPE = '{"question": "…", "gold": ["…"], "response": "…"}';

interface Line {
  object: Record<string, unknown>;
  length: number;
  type: QuestionType;
  case: MessageInitShape<typeof CaseSchema>;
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
  if (!type) throw invalid(`"type" must be yes-no, mc or wh, not ${quote(typeWord)}.`);
  // A multiple-choice reply can be read for its letter even when nobody knows the right one.
  const missing = (type === QuestionType.MC ? ["response"] : ["gold", "response"]).find((field) => !fields.has(field));
  if (missing) throw invalid(`"${missing}" is missing. Each line is like ${SHAPE}.`);
  const [expected = "", ...aliases] = texts("gold", fields.get("gold") ?? []).filter(Boolean);
  const form = { [QuestionType.MC]: /^[a-z]?$/i, [QuestionType.YES_NO]: /^(yes|no)$/i }[type as number] ?? /./;
  if (!form.test(expected))
    throw invalid('"gold" must hold the accepted answers: for mc a letter, for yes-no Yes or No.');
  const options = texts("options", fields.get("options") ?? []);
  const question = {
    type,
    text: texts("question", fields.get("question") ?? "").join(" "),
    expected,
    aliases,
    options,
  };
  const reply = { text: texts("response", fields.get("response") ?? "").join("\n") };
  return { object, length, type, case: { question, reply } };
}

async function* readCases(source: Source): AsyncGenerator<Line[]> {
  const mend = `Each line must be one object, like ${SHAPE}.`;
  for await (const records of readRecords(source, { mend, maxChars: CHARS_PER_REQUEST })) {
    yield records.map((record) => {
      try {
        return readLine(record);
      } catch (error) {
        throw invalid(`${source.name}, line ${record.line}: ${messageOf(error)}`);
      }
    });
  }
}

export async function judge(settings: Resolved, file: string): Promise<number> {
  const source: Source = file === "-" ? { name: "standard input", open: () => process.stdin } : fileSource(file);
  const judgeSettings = { method: settings.judge ?? "", threshold: settings.threshold };
  return withApi(settings, { needs: ["judge"] }, async (api) => {
    await api.judge.prepareJudge({ settings: judgeSettings });
    let count = 0;
    for await (const batch of readCases(source)) {
      count += batch.length;
      for (const some of chunks(batch, CASES_PER_REQUEST)) {
        for (const lines of chunksByWeight(some, CHARS_PER_REQUEST, ({ length }) => length)) {
          const { verdicts } = await api.judge.judgeReplies({
            cases: lines.map((line) => line.case),
            settings: judgeSettings,
          });
          const judged = lines.map(({ object, type }, i) => ({
            ...object,
            verdict: verdictKinds.word(verdicts[i]!.kind),
            ...(type === QuestionType.MC && { choice: verdicts[i]!.choice || null }),
            step: verdicts[i]!.step,
          }));
          await print(jsonLines(judged));
        }
      }
    }
    if (count === 0) tell(`${source.name} is empty, so nothing was judged.`);
    return EXIT.done;
  });
}
