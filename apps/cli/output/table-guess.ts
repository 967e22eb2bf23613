// What an import made of its tables: how rows are named, what is asked, what is left out, and sample questions.
import { groupBy } from "../../../libs/collections.ts";
import { quote } from "../../../libs/errors.ts";
import type { ImportGraphResponse, TableGuess } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { counted } from "../../../libs/text/prose.ts";

/** How many columns are listed for each reason. `--json` lists them all. */
const MAX_LISTED = 12;
const ROLES: Record<string, string> = {
  key: "Key",
  alias: "Aliases",
  description: "Description",
  "valid-from": "Valid from",
  "valid-until": "Valid until",
  unit: "Units",
};

function listed(columns: { heading: string }[], most = Number.POSITIVE_INFINITY): string {
  const more = columns.length > most ? ` and ${columns.length - most} more` : "";
  return (
    columns
      .slice(0, most)
      .map(({ heading }) => quote(heading))
      .join(", ") + more
  );
}

function tableLines({ table, rows, name, type, examples, columns }: TableGuess): string[] {
  const byRole = groupBy(columns, ({ role }) => role);
  const asked = columns.filter(({ relation }) => relation).sort((a, b) => b.weight - a.weight);
  return [
    `${table}: ${counted(rows, "row")} of the type ${quote(type)}`,
    `  Named by ${JSON.stringify(name)}, as in ${examples.map((each) => JSON.stringify(each)).join(", ")}.`,
    ...Object.entries(ROLES).flatMap(([role, title]) =>
      byRole.has(role) ? `  ${title}: ${listed(byRole.get(role)!)}.` : [],
    ),
    ...[...groupBy(asked, ({ weight, critical }) => `weight ${weight}${critical ? ", critical" : ""}`)].map(
      ([how, some]) => `  Asked (${how}): ${listed(some)}.`,
    ),
    ...[...groupBy(byRole.get("left-out") ?? [], ({ reason }) => reason)].map(
      ([reason, some]) => `  Left out (${reason}): ${listed(some, some[0]!.private ? undefined : MAX_LISTED)}.`,
    ),
  ];
}

export function guessLines({ tables, sampleQuestions, leftOut }: ImportGraphResponse): string[] {
  return [
    ...tables.filter(({ name }) => name).flatMap(tableLines),
    "Columns that are not left out can be sent to the target.",
    ...leftOut
      .slice(0, 1)
      .map(
        ({ name }) =>
          `To send one that is, list it under send in a mapping, and not under leave-out: send: [${JSON.stringify(name)}]`,
      ),
    sampleQuestions.length > 0 ? "Sample questions" : "No fair question was found. Run graph stats to see why.",
    ...sampleQuestions.map(({ text, expected }) => `  ${text} (${expected})`),
  ];
}

export const guessJson = ({ tables, sampleQuestions }: ImportGraphResponse): object => ({
  tables: tables.map(({ $typeName, columns, ...table }) => ({
    ...table,
    columns: columns.map(({ $typeName, ...column }) => column),
  })),
  sampleQuestions: sampleQuestions.map(({ text, expected }) => ({ text, expected })),
});
