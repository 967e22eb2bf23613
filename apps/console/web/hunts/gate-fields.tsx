import { create } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { KINDS } from "../../../../libs/kinds/index.ts";
import {
  type Baseline,
  type GateSettings,
  GateSettingsSchema,
} from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { Chips, Input, Select, type Values } from "../ui/form.tsx";

const PERCENT = { min: 0, max: 100, step: "any" } as const;
const RULES = [
  { value: "critical", label: "Critical columns" },
  ...KINDS.filter(({ isDefault }) => !isDefault).map(({ name, label }) => ({ value: name, label })),
];

const asPercent = (share: number | undefined): number | undefined => share && Number((100 * share).toPrecision(12));

/** The limits that have no field are kept from `earlier`. */
export function readGate(values: Values, earlier = create(GateSettingsSchema)): GateSettings {
  const [minAccuracy, maxWrong] = ["min-accuracy", "max-wrong"]
    .map((name) => values.number(name))
    .map((percent) => percent && percent / 100);
  const relations = values
    .text("relations")
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);
  return {
    ...earlier,
    minAccuracy,
    maxWrong,
    baseline: values.text("baseline"),
    neverWrong: [...values.texts("rules"), ...relations],
  };
}

export function GateFields({
  baselines,
  start,
}: {
  baselines: Baseline[];
  start: GateSettings | undefined;
}): JSX.Element {
  const rules = start?.neverWrong ?? [];
  return (
    <>
      <div class="fields tight">
        <Input
          label="Least accuracy, %"
          name="min-accuracy"
          start={asPercent(start?.minAccuracy)}
          range={PERCENT}
          hint="Right answers in the first round."
        />
        <Input
          label="Most wrong answers, %"
          name="max-wrong"
          start={asPercent(start?.maxWrong)}
          range={PERCENT}
          hint="“I don't know” is not wrong."
        />
        <Select
          label="Baseline"
          name="baseline"
          start={start?.baseline}
          choices={[{ value: "", label: "None" }, ...baselines.map(({ name }) => ({ value: name, label: name }))]}
          hint="An approved run of the same questions, not to drop from."
        />
      </div>
      <Chips
        label="Never wrong"
        name="rules"
        choices={RULES}
        start={rules}
        hint="One wrong answer fails the gate, if it comes again when asked twice."
      />
      <Input
        label="Never wrong about"
        name="relations"
        start={rules.filter((rule) => !RULES.some(({ value }) => value === rule)).join(", ")}
        placeholder="price, warranty"
        hint="The same rule for these columns, by what they are called, with commas between."
      />
    </>
  );
}
