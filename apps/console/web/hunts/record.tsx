import type { JSX } from "preact";
import { notFound } from "../../../../libs/errors.ts";
import { wholeNumber } from "../address.ts";
import { api } from "../api.ts";
import { useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { Finding } from "../review/finding.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";

/** One record, at an address of its own. `place` is its round and slot, as the address has them. */
export function RecordPage({ id, place }: { id: string; place: string[] }): JSX.Element {
  const [round, slot] = place.map(wholeNumber);
  const query = useQuery(`${round} ${slot}`, async (options) => {
    const isPlace = round !== undefined && slot !== undefined;
    const found = isPlace ? await api.recordSearch.searchRecords({ huntId: id, round, slot }, options) : undefined;
    if (!found?.records[0]) throw notFound("This hunt has no such record. Check the address.");
    return found.records[0];
  });
  return (
    <Page title={`Record ${place.join("/")}`} parent={{ name: `Records of ${id}`, href: LINKS.records(id) }}>
      <Loaded query={query}>
        {(record) => (
          <div class="panel">
            <Finding entry={{ record, review: record.review }} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
