import { questionJson } from "../../../libs/domain/question.ts";
import { suiteCaveat, suiteSources } from "../../../libs/domain/regression.ts";
import { invalid } from "../../../libs/errors.ts";
import { SuiteSource } from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { SuiteSchema } from "../../../libs/proto/halluhunter/evaluator/v1/suite_pb.ts";
import { everyPage } from "../../../libs/rpc/pages.ts";
import { number } from "../../../libs/text/prose.ts";
import { withApi } from "../../runtime/connect.ts";
import { questionSettings } from "../../runtime/hunts/settings.ts";
import { readChecked } from "../../runtime/results/checked.ts";
import { READING } from "../../runtime/results/gate.ts";
import type { SUITE_SOURCES } from "../../runtime/settings/options/gates.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { jsonLines, print, tell } from "../../runtime/terminal.ts";
import { jsonOf, printList } from "../output/list.ts";

const SOURCES: [keyof typeof SUITE_SOURCES, SuiteSource][] = [
  ["told-wrongly", SuiteSource.FACTS],
  ["findings-of", SuiteSource.FINDINGS],
  ["first-round-of", SuiteSource.FIRST_ROUND],
  ["same-facts-as", SuiteSource.SAME_FACTS],
  ["control-for", SuiteSource.CONTROL],
];

export async function suiteCreate(settings: Resolved, name: string): Promise<void> {
  const given = SOURCES.filter(([flag]) => settings[flag]);
  if (given.length > 1)
    throw invalid(`${given.map(([flag]) => `--${flag}`).join(" and ")} each name a source. Keep one.`);
  const [flag, source] = given[0] ?? [undefined, SuiteSource.DRAW];
  if (settings.flags.count && flag && source !== SuiteSource.CONTROL) {
    throw invalid(`--count cannot be used with --${flag}, which takes them all.`);
  }
  return withApi(settings, { needs: ["kg", "question-gen", "evaluator", "audit"] }, async (api) => {
    const { count: questions } = settings;
    const checked = flag === "told-wrongly" ? await readChecked(settings[flag]!) : undefined;
    if (checked?.wrong.length === 0)
      throw invalid(`The check in ${settings[flag!]} found no fact that was told wrongly.`);
    const from = checked
      ? {
          facts: checked.wrong,
          settings: await questionSettings(api, { ...settings, graph: settings.graph ?? checked.graph }),
        }
      : flag
        ? { huntId: settings[flag]!, questions }
        : { settings: { ...(await questionSettings(api, settings)), questions } };
    const suite = (await api.suites.createSuite({ name, source, ...from }, READING)).suite!;
    if (questions && suite.questions < questions) tell(`The graph gives only ${suite.questions} such questions.`);
    const caveat = suiteCaveat(suite.label);
    if (caveat) tell(caveat);
    await print(
      settings.json
        ? `${jsonOf(SuiteSchema, suite)}\n`
        : `Suite ${name}: ${number(suite.questions)} questions on ${suite.settings!.graph}. Run it with: halluhunter hunt --suite ${name}\n`,
    );
  });
}

export const suiteList = (settings: Resolved): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await printList(SuiteSchema, await everyPage(api.suites.listSuites, (page) => page.suites), settings.json, {
      suite: ({ label }) => label!.name,
      version: ({ label }) => label!.version,
      questions: ({ questions }) => number(questions),
      graph: (suite) => suite.settings!.graph,
      source: ({ label }) => suiteSources.word(label!.source),
      hunt: ({ label }) => label!.huntId,
    });
  });

export const suiteExport = (settings: Resolved, name: string): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    for await (const { questions } of api.suites.exportSuite({ name }))
      await print(jsonLines(questions.map(questionJson)));
  });

export const suiteDelete = (settings: Resolved, name: string): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await api.suites.deleteSuite({ name });
    await print(`Deleted the suite ${name}. Its runs are kept.\n`);
  });
