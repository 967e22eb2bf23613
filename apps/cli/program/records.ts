// The commands that work on what hunts leave behind.
import type { Command } from "commander";
import type { Add } from "./command.ts";

export function addRecordCommands(program: Command, add: Add): void {
  add(
    program,
    "export <ID>",
    "print a hunt's records, promptfoo tests or a fine-tuning file",
    { Options: ["format", "findings", "revision", "skip-suites"] },
    async () => (await import("../commands/export.ts")).exportHunt,
  );
  add(
    program,
    "delete [ID]",
    "delete a hunt, or every old one; its audit trail stays",
    { Options: ["older-than-days", "note", "dry-run"] },
    async () => (await import("../commands/delete.ts")).deleteHunts,
  );

  const review = program.command("review").description("check findings, and teach later hunts");
  const reviews = (): Promise<typeof import("../commands/review.ts")> => import("../commands/review.ts");
  add(
    review,
    "list <ID>",
    "list a hunt's findings that have no review, the doubtful ones first",
    { Options: ["reviewed", "limit", "json"] },
    async () => (await reviews()).reviewList,
  );
  add(
    review,
    "mark <ID>",
    "review one record",
    { Options: ["record", "mark", "note", "answer", "fact", "json"] },
    async () => (await reviews()).reviewMark,
  );
  add(
    review,
    "corrections <GRAPH>",
    "list what hunts on a stored graph learn from review",
    { Options: ["json"] },
    async () => (await reviews()).reviewCorrections,
  );

  const audit = program.command("audit").description("read and verify audit trails");
  const audits = (): Promise<typeof import("../commands/audit.ts")> => import("../commands/audit.ts");
  add(
    audit,
    "verify [ID]",
    "check that no record of a hunt, or of any hunt, was changed, removed or reordered; exit 1 if one was",
    { Options: ["head", "json"] },
    async () => (await audits()).auditVerify,
  );
  add(
    audit,
    "log <ID>",
    "list who started, judged again, reviewed and deleted a hunt",
    { Options: ["json"] },
    async () => (await audits()).auditLog,
  );
}
