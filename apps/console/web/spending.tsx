import type { JSX } from "preact";
import { budgetText } from "../../../libs/domain/budget.ts";
import { number } from "../../../libs/text/prose.ts";
import { amount } from "../format.ts";
import { api } from "./api.ts";
import { useQuery } from "./hooks.ts";
import { LINKS } from "./links.ts";
import { Select } from "./ui/form.tsx";
import { Page, Table } from "./ui/page.tsx";
import { Loaded } from "./ui/states.tsx";

const COLUMNS = ["Target", "#Calls", "#Tokens", "#Cost", "Monthly budget"];
const MONTH_NAME = new Intl.DateTimeFormat("en", { month: "long", year: "numeric", timeZone: "UTC" });

const lastMonths = (now: Date): { value: string; label: string }[] =>
  Array.from({ length: 13 }, (_, ago) => {
    const first = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - ago));
    return { value: first.toISOString().slice(0, 7), label: MONTH_NAME.format(first) };
  });

export function SpendingPage({ month }: { month: string }): JSX.Element {
  const query = useQuery(month, (options) => api.targets.getSpending({ month }, options));
  const months = lastMonths(new Date());
  return (
    <Page
      title="Spending"
      about="What this project's calls to targets used in a month. Only the server's operator can change a monthly budget."
      actions={
        <Select
          label="Month"
          name="month"
          choices={months}
          start={month || months[0]!.value}
          onChoose={(chosen) => location.assign(LINKS.spending(chosen))}
        />
      }
    >
      <Loaded query={query}>
        {({ spending }) => (
          <Table name="Spending" columns={COLUMNS}>
            {spending.map(({ project, target, calls, tokens, cost, budget }) => (
              <tr key={`${project} ${target}`}>
                <th scope="row">
                  {target || "All targets"}
                  <small>{project ? `Project ${project}` : "All projects together"}</small>
                </th>
                {[number(calls), number(tokens), amount(cost)].map((figure, i) => (
                  <td key={i} class="number" data-label={COLUMNS[i + 1]!.slice(1)}>
                    {figure}
                  </td>
                ))}
                <td data-label="Monthly budget">{budgetText(budget) || "None"}</td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
    </Page>
  );
}
