import { decimal, type Option } from "./option.ts";

export const GATES = {
  "min-accuracy": {
    value: "X",
    help: "exit 1 if round 0's accuracy is below this, such as 0.8",
    schema: decimal(0, 1),
  },
} satisfies Record<string, Option>;
