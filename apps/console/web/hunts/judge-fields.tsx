import { create } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { type JudgeSettings, JudgeSettingsSchema } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Choice, Select, type Values } from "../ui/form.tsx";
import { choicesOf } from "../ui/live.tsx";

const METHODS = choicesOf({
  ...{ "": "As the preset", cascade: "Rules first", llm: "The judge model alone" },
  ...{ "sentence-transformer": "Sentence similarity", "word-embedding": "Word similarity" },
  ...{ levenshtein: "Edit distance", ngram: "Shared letter groups" },
});

/** The settings that have no field are kept from `earlier`, but a threshold belongs to its method. */
export function readJudge(values: Values, earlier = create(JudgeSettingsSchema)): JudgeSettings {
  const method = values.text("method");
  const threshold = method === earlier.method ? earlier.threshold : undefined;
  return {
    ...earlier,
    method,
    threshold,
    model: values.text("judge-model"),
    noAppeal: values.text("appeals") === "off",
  };
}

export function JudgeFields({ targets, start }: { targets: Choice[]; start: JudgeSettings | undefined }): JSX.Element {
  return (
    <div class="fields tight">
      <Select
        label="Method"
        name="method"
        choices={METHODS}
        start={start?.method}
        hint="Rules are the usual, and cost nothing."
      />
      <Select
        label="Judge model"
        name="judge-model"
        choices={[...choicesOf({ "": "None" }), ...targets]}
        start={start?.model}
        hint="Reads the replies that rules are unsure of."
      />
      <Select
        label="Appeals"
        name="appeals"
        choices={choicesOf({ on: "On", off: "Off" })}
        start={start?.noAppeal ? "off" : "on"}
        hint="Checks that a wrong reply is not another true answer."
      />
    </div>
  );
}
