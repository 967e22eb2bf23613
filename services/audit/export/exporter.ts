import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Corrections } from "../../../libs/review/corrections.ts";

export interface Exporter {
  /** Whether it holds only findings. */
  findings?: boolean;
  header?(huntId: string): string;
  /** Why this format omits the record, if it does. */
  leavesOut?(record: Record, corrections: Corrections): string | undefined;
  line(record: Record, corrections: Corrections): string;
}

export const jsonLine = (value: unknown): string => `${JSON.stringify(value)}\n`;
