// The "projects" section of the config: each project's OIDC groups and monthly budgets. Only the operator can set these.
import type * as z from "zod";
import { isProject, PROJECT_RULE } from "../../../libs/domain/project.ts";
import { invalid, quote } from "../../../libs/errors.ts";
import type { MonthlyBudget } from "../../../services/target-gateway/spending/months.ts";
import { byName, decimal, many, section, text, whole } from "./options/option.ts";

export const monthlySchema = section({
  calls: whole(0, 1e12).describe("the most calls"),
  tokens: whole(0, 1e15).describe("the most tokens, in and out"),
  cost: decimal(0, 1e12).describe("the most cost, counting the calls that have a price"),
}).partial();

export const groupsSchema = many(text).optional().describe("the groups whose members have this role");

export const PROJECT_ROLES = {
  checker: groupsSchema,
  viewer: groupsSchema,
  reviewer: groupsSchema,
  runner: groupsSchema,
  operator: groupsSchema,
};

export const projectsSchema = byName(
  section({
    roles: section(PROJECT_ROLES).describe("the OIDC groups that have each role in it"),
    "monthly-budget": monthlySchema.describe("what it may spend in a calendar month, on all targets together"),
    "target-budgets": byName(monthlySchema).describe(
      "what it may spend in a month on one target, by the target's name",
    ),
  }).partial(),
).refine((projects) => Object.keys(projects).every(isProject), `has a name that ${PROJECT_RULE}`);

export type Projects = z.output<typeof projectsSchema>;

export function monthlyBudgets({
  projects = {},
  targets = {},
}: {
  projects?: Projects | undefined;
  targets?: Record<string, { "monthly-budget"?: MonthlyBudget["limits"] | undefined }> | undefined;
}): MonthlyBudget[] {
  const ofTargets = Object.entries(targets).map(([target, each]) => ({
    project: "",
    target,
    limits: each["monthly-budget"],
  }));
  const ofProjects = Object.entries(projects).flatMap(([project, each]) => [
    { project, target: "", limits: each["monthly-budget"] },
    ...Object.entries(each["target-budgets"] ?? {}).map(([target, limits]) => {
      if (Object.hasOwn(targets, target)) return { project, target, limits };
      throw invalid(
        `projects.${project}.target-budgets names ${quote(target)}, which is not under targets. Correct it.`,
      );
    }),
  ]);
  return [...ofTargets, ...ofProjects].flatMap(({ limits, ...scope }) => (limits ? { ...scope, limits } : []));
}
