import { invalid } from "../../../libs/errors.ts";
import { Finish } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type {
  CheckTargetResponse,
  Target,
} from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { everyPage } from "../../../libs/rpc/pages.ts";
import { MODEL_DEADLINE_MS } from "../../../libs/rpc/route.ts";
import { type Api, withApi } from "../../runtime/connect.ts";
import { TARGET_OPTIONS } from "../../runtime/settings/options/target.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { chosenTargets, declaredTargets, targetNames } from "../../runtime/settings/targets.ts";
import { jsonLines, oneLine, print, table } from "../../runtime/terminal.ts";
import { EXIT } from "../exit.ts";

const allTargets = (api: Api): Promise<Target[]> => everyPage(api.targets.listTargets, (page) => page.targets);

/** The named targets on the server or, if none is named, its only target. */
export async function serverTargets(api: Api, settings: Resolved): Promise<string[]> {
  if (settings.target) return targetNames(settings);
  const names = (await allTargets(api)).map(({ name }) => name);
  const spelled = TARGET_OPTIONS.some((name) => settings[name]);
  if (names.length === 1 && !spelled) return names;
  throw invalid(`With --server, name one of its targets with --target. It has: ${names.join(", ") || "none"}.`);
}

export const targetList = (settings: Resolved): Promise<void> =>
  withApi(settings, { needs: ["target-gateway"], targets: declaredTargets(settings) }, async (api) => {
    const targets = (await allTargets(api)).map(({ name, model, concurrency }) => ({ name, model, concurrency }));
    const rows = targets.map(({ name, model, concurrency }) => [name, oneLine(model, 60), String(concurrency)]);
    await print(settings.json ? `${JSON.stringify(targets)}\n` : table([["target", "model", "concurrency"], ...rows]));
  });

function checkJson(target: string, { prompt, reply, problem }: CheckTargetResponse): object {
  const { $typeName, finish, error, conversation, ...figures } = reply ?? {};
  return { target, ok: !problem, problem: problem || null, prompt, reply: reply ? figures : null };
}

function checkText(name: string, { prompt, reply, problem }: CheckTargetResponse): string {
  const { inputTokens, outputTokens, reasoningTokens } = reply ?? {};
  const tokens = `${inputTokens} in, ${outputTokens} out${reasoningTokens ? ` (${reasoningTokens} on reasoning)` : ""}`;
  const lines = reply && {
    Sent: prompt,
    Reply: `${oneLine(reply.text, 100)}${reply.finish === Finish.TRUNCATED ? " (cut off)" : ""}`,
    Reasoning: reply.reasoning,
    Model: reply.model,
    Passages: reply.passages.length > 0 ? `${reply.passages.length}, such as: ${reply.passages[0]}` : "",
    Trace: reply.trace,
    Latency: `${reply.latencyMs} ms${reply.firstTokenMs === undefined ? "" : `, first token after ${reply.firstTokenMs} ms`}`,
    Tokens: inputTokens || outputTokens ? tokens : "not reported, so they will be estimated",
    Cost: reply.cost === undefined ? "no price is set" : String(Number(reply.cost.toPrecision(3))),
  };
  const details = Object.entries(lines ?? {}).map(
    ([label, text]) => text && `  ${label.padEnd(10)}${oneLine(text, 110)}\n`,
  );
  return `The target "${name}" ${problem ? `does not work. ${oneLine(problem, 2000)}` : "works."}\n${details.join("")}`;
}

export function targetCheck(given: Resolved, name: string | undefined): Promise<number> {
  // A name on the command line overrides the config's target, as --target does.
  const unchosen = Object.fromEntries(TARGET_OPTIONS.map((option) => [option, given.flags[option]]));
  const settings = name ? { ...given, ...unchosen, target: name } : given;
  const declared = Object.keys(settings.targets ?? {});
  const chosen = settings.server ? [] : chosenTargets(settings, declared.length === 1 ? declared : []);
  if (!settings.server && chosen.length === 0) {
    throw invalid(
      `Name a target to check${declared.length > 0 ? ` (${declared.join(", ")})` : ""}, or give --provider or --base-url, and --model.`,
    );
  }
  const targets = new Map(chosen.map((target) => [target.name, target.definition]));
  return withApi(settings, { needs: ["target-gateway"], targets }, async (api) => {
    let code: number = EXIT.done;
    for (const each of settings.server ? await serverTargets(api, settings) : targets.keys()) {
      const result = await api.targets.checkTarget({ name: each }, { timeoutMs: MODEL_DEADLINE_MS });
      await print(settings.json ? jsonLines([checkJson(each, result)]) : checkText(each, result));
      if (result.problem) code = EXIT.couldNotMeasure;
    }
    return code;
  });
}
