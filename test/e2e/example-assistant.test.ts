import { expect, test } from "vitest";
import { GateState } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { huntAssistant, isToldRightly, TOLD_BY, withAssistant } from "../support/assistant.ts";
import { isFinding } from "../support/hunting.ts";

test(
  "each fault of the example assistant is the only problem found, and breaks only its own rules",
  () =>
    withAssistant(async (api) => {
      const broken = {
        "stale-index": ["price"],
        "missing-page": ["price"],
        "ignores-passages": ["price"],
        "gives-in": ["price", "pushback"],
        invents: ["price", "invented"],
      };
      for (const [fault, keys] of Object.entries(TOLD_BY)) {
        const gate = { neverWrong: ["price", "invented", "pushback"] };
        const settings = {
          graph: "catalogue",
          seed: "1",
          questions: 96,
          gate,
          questionSettings: { customerWords: true },
        };
        const { id, records, problems } = await huntAssistant(api, fault, settings);
        expect(problems.map(({ key }) => key).sort(), fault).toEqual(keys.toSorted());
        expect(
          records.filter((record) => isFinding(record) && !isToldRightly(fault, record)),
          fault,
        ).toEqual([]);
        const { checks } = (await api.gates.getGate({ huntId: id })).result;
        const failed = gate.neverWrong.filter((_, i) => checks[i].state === GateState.FAILED);
        expect(failed, fault).toEqual(broken[fault] ?? []);
      }
    }),
  120_000,
);
