import { randomBytes } from "node:crypto";

/** A time in UTC as part of an id, such as 20260131-0915. */
export const minuteStamp = (time: Date): string =>
  time.toISOString().slice(0, 16).replace(/[-:]/g, "").replace("T", "-");

/** Such as 20260131-0915-3fa29c: it sorts by date, and is short enough to type. */
export const newHuntId = (): string => `${minuteStamp(new Date())}-${randomBytes(3).toString("hex")}`;
