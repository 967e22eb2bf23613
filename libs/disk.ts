import { type Code, Fault, messageOf } from "./errors.ts";

const FULL = "the disk is full. Free some space";
const READ_ONLY = "it is read-only. Make it writable, or choose another place";

/** Keyed by the error code of the OS or SQLite. */
const REASONS: Record<string, string> = {
  ENOSPC: FULL,
  SQLITE_FULL: FULL,
  EDQUOT: "the disk quota is used up. Free some space",
  EFBIG: "a file has reached the largest size allowed. Raise that limit",
  EROFS: READ_ONLY,
  SQLITE_READONLY: READ_ONLY,
  EACCES: "permission is denied. Make it writable, or choose another place",
  SQLITE_IOERR: "the disk gave an error. Check that it has space and is writable",
  SQLITE_CANTOPEN: "its database does not open. Check that the disk has space and the folder is writable",
};

/** SQLite's extended codes, such as SQLITE_IOERR_WRITE, add a third part. */
const reasonOf = (error: unknown): string | undefined =>
  REASONS[
    String((error as { code?: unknown } | undefined)?.code)
      .split("_", 2)
      .join("_")
  ];

export const isDiskTrouble = (error: unknown): boolean => reasonOf(error) !== undefined;

/** With the code "unavailable", the work waits for the disk and is tried again. */
export const cannotWrite = (place: string, cause: unknown, code: Code = "internal"): Fault =>
  new Fault(code, `Cannot write to ${place}: ${reasonOf(cause) ?? messageOf(cause)}.`, { cause });
