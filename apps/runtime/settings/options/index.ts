import type * as z from "zod";
import { ACCESS, KEYS, SHARING } from "./access.ts";
import { EXPERIMENT } from "./experiment.ts";
import { REGRESSION } from "./gates.ts";
import { GENERAL } from "./general.ts";
import { IMPORTING } from "./graph.ts";
import { JUDGING } from "./judging.ts";
import { QUESTIONS } from "./questions.ts";
import { RECORDS } from "./records.ts";
import { SEARCH } from "./search.ts";
import { SERVING } from "./serving.ts";
import { ASKING, BUDGET } from "./target.ts";

export const OPTIONS = {
  ...IMPORTING,
  ...ASKING,
  ...BUDGET,
  ...QUESTIONS,
  ...SEARCH,
  ...EXPERIMENT,
  ...JUDGING,
  ...REGRESSION,
  ...RECORDS,
  ...SERVING,
  ...ACCESS,
  ...KEYS,
  ...SHARING,
  ...GENERAL,
};

export type OptionName = keyof typeof OPTIONS;

export type Settings = { [Name in OptionName]?: z.output<(typeof OPTIONS)[Name]["schema"]> | undefined };

export function shapeOf<Name extends OptionName>(
  names: readonly Name[],
): {
  [Key in Name]: z.ZodOptional<(typeof OPTIONS)[Key]["schema"]>;
} {
  return Object.fromEntries(names.map((name) => [name, OPTIONS[name].schema.optional()])) as never;
}

export const namesOf = <Group extends Partial<typeof OPTIONS>>(group: Group): (keyof Group)[] =>
  Object.keys(group) as (keyof Group)[];
