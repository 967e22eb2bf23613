import { userInfo } from "node:os";

/** The caller of every command. A container's user may have no name. */
export function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    return process.env.USER || `uid ${process.getuid?.()}`;
  }
}
