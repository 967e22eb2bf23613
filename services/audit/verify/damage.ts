import { MAX_SLOTS } from "../../../libs/domain/record.ts";

/** Stored data does not match its audit trail. */
export class Damage extends Error {}

/** What `decode` gives; or nothing, since altered bytes need not decode at all. */
export function ifReadable<T>(decode: () => T): T | undefined {
  try {
    return decode();
  } catch {
    return undefined;
  }
}

export const place = (position: number): string => `${Math.floor(position / MAX_SLOTS)}/${position % MAX_SLOTS}`;
