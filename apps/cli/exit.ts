import { Fault, isOutage } from "../../libs/errors.ts";

export const EXIT = { done: 0, gateFailed: 1, badInput: 2, couldNotMeasure: 3, interrupted: 130 } as const;

export const exitCodeOf = (error: unknown): number =>
  error instanceof Fault && !isOutage(error) && error.code !== "internal" ? EXIT.badInput : EXIT.couldNotMeasure;
