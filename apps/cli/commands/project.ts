// What a project shares, spends and changes.
import { budgetText } from "../../../libs/domain/budget.ts";
import { DEFAULT_PROJECT } from "../../../libs/domain/project.ts";
import { invalid } from "../../../libs/errors.ts";
import { LoggedChangeSchema, ShareSchema } from "../../../libs/proto/halluhunter/evaluator/v1/project_pb.ts";
import { MonthlySpendingSchema } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { pages } from "../../../libs/rpc/pages.ts";
import { number } from "../../../libs/text/prose.ts";
import { amount, utc } from "../../console/format.ts";
import { withApi } from "../../runtime/connect.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { declaredTargets } from "../../runtime/settings/targets.ts";
import { oneLine, print } from "../../runtime/terminal.ts";
import { jsonOf, printList } from "../output/list.ts";
import { callerText } from "../output/review.ts";

export const graphShare = (settings: Resolved, graph: string): Promise<void> =>
  withApi(settings, { needs: ["kg", "evaluator"] }, async (api) => {
    const { with: withProject, stop = false } = settings;
    if (!withProject) throw invalid("Name the project that may read it, with --with.");
    await api.projects.shareGraph({ graph, withProject, stop });
    if (stop) return print(`The graph ${graph} is no longer shared with ${withProject}.\n`);
    const owner = (await api.access.getCaller({})).identity?.project ?? settings.project ?? DEFAULT_PROJECT;
    await print(
      `The project ${withProject} can now read it as ${graph.includes(":") ? graph.replace(":", "/") : `${owner}/${graph}`}.\n`,
    );
  });

export const projectShares = (settings: Resolved): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) =>
    printList(ShareSchema, (await api.projects.listShares({})).shares, settings.json, {
      graph: ({ owner, graph }) => `${owner}/${graph}`,
      "shared with": ({ withProject }) => withProject,
    }),
  );

export const projectSpending = (settings: Resolved): Promise<void> =>
  withApi(settings, { needs: ["target-gateway"], targets: declaredTargets(settings) }, async (api) =>
    printList(
      MonthlySpendingSchema,
      (await api.targets.getSpending({ month: settings.month ?? "" })).spending,
      settings.json,
      {
        project: ({ project }) => project || "all",
        target: ({ target }) => target || "all",
        calls: ({ calls }) => number(calls),
        tokens: ({ tokens }) => number(tokens),
        cost: ({ cost }) => amount(cost),
        "monthly budget": ({ budget }) => budgetText(budget),
      },
    ),
  );

export const projectLog = (settings: Resolved): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    for await (const { changes } of pages(api.projects.listChanges)) {
      const lines = changes.map((change) => {
        if (settings.json) return jsonOf(LoggedChangeSchema, change);
        const details = Object.entries(change.details).map(([key, value]) => `${key}: ${value}`);
        return oneLine(
          `${utc(change.time)} ${change.method} (${details.join("; ")}) by ${callerText(change.caller)}: ${change.outcome || "unfinished"}`,
          1000,
        );
      });
      await print(lines.map((line) => `${line}\n`).join(""));
    }
  });
