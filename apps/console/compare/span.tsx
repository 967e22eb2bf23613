import type { JSX } from "preact";
import { points } from "../../../libs/domain/regression.ts";
import type { Difference } from "../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import { changeInterval } from "./wording.ts";

/** Plots the change and its interval against zero and the margin. Positions are relative to the width. */
export function Span({ difference, margin }: { difference: Difference; margin: number | undefined }): JSX.Element {
  const { change = 0, low = 0, high = 0 } = difference;
  const [from, to] = [Math.min(low, -(margin ?? 0)), Math.max(high, 0)];
  const x = (value: number): string => `${(10 + (80 * (value - from)) / (to - from)).toFixed(2)}%`;
  return (
    <svg class="span" height="84" role="img" aria-label={`The change lies from ${changeInterval(difference)} points`}>
      <line class="span-axis" x1="0" x2="100%" y1="34" y2="34" />
      <line x1={x(0)} x2={x(0)} y1="22" y2="48" />
      <text x={x(0)} y="62">
        no change
      </text>
      {Boolean(margin) && (
        <>
          <line x1={x(-margin!)} x2={x(-margin!)} y1="22" y2="48" stroke-dasharray="3 3" />
          <text x={x(-margin!)} y="78">{`margin ${points(-margin!)}`}</text>
        </>
      )}
      <line class="span-interval" x1={x(low)} x2={x(high)} y1="34" y2="34" />
      <circle cx={x(change)} cy="34" r="7" />
      <text class="span-figure" x={x(change)} y="16">{`${points(change)} points`}</text>
    </svg>
  );
}
