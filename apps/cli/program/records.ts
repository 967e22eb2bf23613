import type { Command } from "commander";
import { type CommandsIn, LISTING } from "./command.ts";

export function addRecordCommands(program: Command, commandsIn: CommandsIn): void {
  const addExport = commandsIn(program, () => import("../commands/export.ts"));
  addExport("export <ID>", "exportHunt", "print a hunt's records, promptfoo tests or a fine-tuning file", {
    Options: ["format", "findings", "revision", "skip-suites"],
  });
  const addDelete = commandsIn(program, () => import("../commands/delete.ts"));
  addDelete("delete [ID]", "deleteHunts", "delete a hunt, or every old one; its audit trail stays", {
    Options: ["older-than-days", "note", "dry-run"],
  });

  const review = program.command("review").description("check findings, and teach later hunts");
  const addReview = commandsIn(review, () => import("../commands/review.ts"));
  addReview("list <ID>", "reviewList", "list a hunt's findings that have no review, the doubtful ones first", {
    Options: ["reviewed", "limit", "json"],
  });
  addReview("mark <ID>", "reviewMark", "review one record", {
    Options: ["record", "mark", "note", "answer", "fact", "json"],
  });
  addReview("corrections <GRAPH>", "reviewCorrections", "list what hunts on a stored graph learn from review", LISTING);

  const audit = program.command("audit").description("read and verify audit trails");
  const addAudit = commandsIn(audit, () => import("../commands/audit.ts"));
  addAudit(
    "verify [ID]",
    "auditVerify",
    "check that no record of a hunt, or of any hunt, was changed, removed or reordered; exit 1 if one was",
    { Options: ["head", "json"] },
  );
  addAudit(
    "log <ID>",
    "auditLog",
    "list who started, paused, cancelled, judged again, reviewed and deleted a hunt",
    LISTING,
  );
}
