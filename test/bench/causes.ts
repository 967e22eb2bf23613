// Whether each fault of the example assistant is found, and given the right cause.
import { verdictKinds } from "../../libs/domain/words.ts";
import { type Record, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { huntAssistant, isToldRightly, TOLD_BY, withAssistant } from "../support/assistant.ts";
import { isFinding } from "../support/hunting.ts";

/** SEEDS=1,2 chooses others. Those below 20 were used to mend the rules and the assistant. */
const SEEDS = (process.env.SEEDS ?? "21,22").split(",");
const QUESTIONS = 360;
/** The stale index has no policy of last year, and no policy names a product that could be invented. */
const IN_POLICIES = ["none", "missing-page", "ignores-passages", "gives-in"];

const lineOf = ({ question, reply, verdict }: Record): string =>
  `  ${verdictKinds.word(verdict!.kind)}, cause ${verdict!.cause}: ${question!.text} → ${reply!.text} (${verdict!.reason})`;

export const run = (): Promise<void> =>
  withAssistant(async (api) => {
    for (const fault of Object.keys(TOLD_BY)) {
      for (const graph of IN_POLICIES.includes(fault) ? ["catalogue", "policies"] : ["catalogue"]) {
        const hunts = [];
        for (const [i, seed] of SEEDS.entries()) {
          const questionSettings = { customerWords: i % 2 === 0 };
          hunts.push(await huntAssistant(api, fault, { graph, seed, questions: QUESTIONS, questionSettings }));
        }
        const records = hunts.flatMap((hunt) => hunt.records);
        const findings = records.filter(isFinding);
        const mistold = findings.filter((record) => !isToldRightly(fault, record));
        const unread = records.filter(({ verdict }) => verdict!.kind === VerdictKind.UNREADABLE);
        const found = hunts.filter(({ problems }) => TOLD_BY[fault]!.includes(problems[0]?.key ?? ""));
        console.log(
          `${fault}, ${graph}: first problem in ${found.length} of ${hunts.length} hunts; right cause for`,
          `${findings.length - mistold.length} of ${findings.length} findings; ${unread.length} of ${records.length} unreadable`,
        );
        const declined =
          fault === "none" ? records.filter(({ verdict }) => verdict!.kind === VerdictKind.ABSTAINED) : [];
        for (const some of [mistold, unread, declined])
          for (const record of some.slice(0, 5)) console.log(lineOf(record));
      }
    }
  });
