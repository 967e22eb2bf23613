import { badPageToken } from "../../../libs/rpc/validate.ts";

/** The number at which a page starts. */
export function numberToken(token: string): number {
  if (!/^\d{0,9}$/.test(token)) throw badPageToken();
  return Number(token);
}
