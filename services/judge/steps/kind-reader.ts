import { KINDS, kindOf } from "../../../libs/kinds/index.ts";
import type { Read } from "../../../libs/kinds/kind.ts";
import type { Step } from "./step.ts";

export const kindReader: Step<Read> = {
  name: "kind-reader",
  async prepare(cases) {
    const readers = await Promise.all(KINDS.map((kind) => kind.reader()));
    return cases.map(({ question }) => readers[KINDS.indexOf(kindOf(question))]!.read);
  },
  decide: (given, read) => read(given),
};
