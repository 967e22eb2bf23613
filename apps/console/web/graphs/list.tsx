import type { JSX } from "preact";
import { authorities } from "../../../../libs/domain/words.ts";
import { number } from "../../../../libs/text/prose.ts";
import { may } from "../access/caller.ts";
import { api } from "../api.ts";
import { usePages, useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { Icon } from "../ui/icons.tsx";
import { Moment, Page, Pager, Table } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";

const PAGE_SIZE = 20;
const COLUMNS = ["Graph", "#Facts", "#Entities", "#Relations", "#Topics", "Imported"];

export function GraphsPage(): JSX.Element {
  const pages = usePages();
  const query = useQuery(pages.token, (options) =>
    api.graphs.listGraphs({ pageSize: PAGE_SIZE, pageToken: pages.token }, options),
  );
  return (
    <Page
      title="Graphs"
      about="A graph is a set of facts that questions are made from. A hunt keeps to one version of it."
      actions={
        may("graphs", "importGraph") && (
          <a class="button primary" href={LINKS.bring()}>
            <Icon name="upload" /> Bring facts
          </a>
        )
      }
    >
      <Loaded query={query}>
        {({ graphs, nextPageToken }) =>
          graphs.length === 0 ? (
            <Empty icon="graph" title="No graphs yet" text="Bring a price list, a product export or your help pages." />
          ) : (
            <>
              <Table name="Graphs" columns={COLUMNS}>
                {graphs.map(({ name, version, facts, entities, relations, topics, importTime, authority }) => (
                  <tr key={name}>
                    <th scope="row">
                      <a href={LINKS.graph(name)}>{name}</a>
                      <small>{`${version} · ${authorities.word(authority)}`}</small>
                    </th>
                    {[facts, entities, relations, topics.length].map((count, i) => (
                      <td key={i} class="number" data-label={COLUMNS[i + 1]!.slice(1)}>
                        {number(count)}
                      </td>
                    ))}
                    <td class="soft">
                      <Moment time={importTime} />
                    </td>
                  </tr>
                ))}
              </Table>
              <Pager pages={pages} next={nextPageToken} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
