import { userInfo } from "node:os";

/** The OS user name, recorded as the caller of commands. A container's user may have no name. */
export function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    return process.env.USER || `uid ${process.getuid?.()}`;
  }
}
