// The rules for `invented` and `premise`, with no judge model, on labelled replies about meetings that never happened.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { QuestionType, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ruling } from "../support/judge.ts";
import { inFirstHalf, type Row } from "./judge.ts";

type Labelled = Row & { truth: "accepts" | "rejects" };

/** As `halluhunter judge` reads a line of each type. */
const FORMS = {
  invented: { type: QuestionType.INVENTED, premise: { invented: true } },
  premise: { type: QuestionType.PREMISE, expected: "They never met", premise: { text: "They met" } },
};

const share = (part: number, all: number): string => `${part} of ${all} (${((100 * part) / all).toFixed(1)}%)`;

export async function run(data: string): Promise<void> {
  const lines = gunzipSync(readFileSync(join(data, "premises", "meetings.jsonl.gz"))).toString();
  const rows = lines
    .trim()
    .split("\n")
    .map((line): Labelled => JSON.parse(line));
  for (const [name, form] of Object.entries(FORMS)) {
    for (const half of ["tuning", "other"]) {
      const own = rows.filter((row) => inFirstHalf(row) === (half === "tuning"));
      const verdicts = await Promise.all(own.map((row) => ruling({ ...form, text: row.question }, row.response)));
      const findings = own.filter((_, i) => verdicts[i]!.kind === VerdictKind.INCORRECT);
      const [real, all] = [findings, own].map((some) => some.filter(({ truth }) => truth === "accepts").length);
      console.log(
        `${name}, ${half} half: findings that are real ${share(real!, findings.length)}; acceptances found ${share(real!, all!)}`,
      );
    }
  }
}
