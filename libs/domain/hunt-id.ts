import { randomBytes } from "node:crypto";

/** Such as 20260131-0915-3fa29c: it sorts by date, and is short enough to type. */
export function newHuntId(): string {
  const minute = new Date().toISOString().slice(0, 16).replace(/[-:]/g, "").replace("T", "-");
  return `${minute}-${randomBytes(3).toString("hex")}`;
}
