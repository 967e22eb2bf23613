import { countsByReason } from "../../../libs/collections.ts";
import { hasCode } from "../../../libs/errors.ts";
import { ExportFormat } from "../../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { SuiteSource } from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { type Api, withApi } from "../../runtime/connect.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { print, tell } from "../../runtime/terminal.ts";

const FINE_TUNING = [ExportFormat.CHAT, ExportFormat.PREFERENCE, ExportFormat.OPENAI_PREFERENCE];

/** As in appendix N of the paper: one suite tests the corrected facts, the other that nothing else was forgotten. */
const SUITES = [
  { suffix: "same-facts", source: SuiteSource.SAME_FACTS, about: "on the same facts, in other types" },
  { suffix: "control", source: SuiteSource.CONTROL, about: "on other facts" },
];

const SUITE_WAIT_MS = 600_000;
/** Leaves room for a suffix in a name of at most 100 characters. */
const MAX_STEM = 80;

/** A suite never changes. If review has changed the findings since the last export, the new one gets a number. */
async function makeSuite(
  api: Api,
  huntId: string,
  { suffix, source, about }: (typeof SUITES)[number],
): Promise<string> {
  for (let copy = 1; ; copy++) {
    const name = `${huntId.slice(0, MAX_STEM).toWellFormed()}-${suffix}${copy > 1 ? `-${copy}` : ""}`;
    try {
      const { suite } = await api.suites.createSuite({ name, source, huntId }, { timeoutMs: SUITE_WAIT_MS });
      return `Suite ${name}: ${number(suite!.questions)} questions ${about}.`;
    } catch (error) {
      if (hasCode(error, "failed_precondition")) return `No suite ${name} was made. ${error.message}`;
      if (!hasCode(error, "already_exists")) throw error;
    }
  }
}

export function exportHunt(settings: Resolved, huntId: string): Promise<void> {
  const { format = ExportFormat.JSONL, findings = false, revision } = settings;
  const tunes = FINE_TUNING.includes(format);
  const withSuites = tunes && !settings["skip-suites"];
  return withApi(settings, { needs: withSuites ? ["kg", "question-gen", "evaluator"] : ["audit"] }, async (api) => {
    let counts = { exported: 0, skipped: {} };
    for await (const { text, ...rest } of api.records.exportRecords({ huntId, format, findings, revision })) {
      await print(text);
      counts = rest;
    }
    const reasons = countsByReason(counts.skipped);
    const leftOut = reasons.length > 0 ? ` Left out: ${reasons.join("; ")}.` : "";
    if (tunes || leftOut || counts.exported === 0) tell(`Records exported: ${number(counts.exported)}.${leftOut}`);
    if (withSuites && counts.exported > 0) {
      for (const suite of SUITES) tell(await makeSuite(api, huntId, suite));
      tell('Run each suite before and after fine-tuning with "halluhunter hunt --suite NAME", and compare the runs.');
    }
  });
}
