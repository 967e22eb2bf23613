import { randomUUID } from "node:crypto";
import { hostname } from "node:os";

/** Tells this process from an earlier one that had the same pid, as in a restarted container. */
const PROCESS = randomUUID();

export const newOwner = (): string => [hostname(), process.pid, PROCESS, randomUUID()].join(" ");

/** Whether the owner was a process on this machine that has exited. For other owners, the lease must expire. */
export function isGone(owner: string): boolean {
  const [host, pid, token] = owner.split(" ");
  if (host !== hostname()) return false;
  if (Number(pid) === process.pid) return token !== PROCESS;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
