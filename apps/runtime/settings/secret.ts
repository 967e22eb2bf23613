import { invalid } from "../../../libs/errors.ts";

/** Reads the environment variable that a setting names. */
export function secretIn(variable: string | undefined): string | undefined {
  if (variable && !process.env[variable]) throw invalid(`The variable ${variable} is not set. Export it.`);
  return variable && process.env[variable];
}
