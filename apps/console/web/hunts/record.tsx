import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { notFound } from "../../../../libs/errors.ts";
import { type Record, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { CommandFlags } from "../../report/finding.tsx";
import { ticketText } from "../../ticket.ts";
import { wholeNumber } from "../address.ts";
import { api } from "../api.ts";
import { useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { Finding } from "../review/finding.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";

function Ticket({ record }: { record: Record }): JSX.Element {
  return (
    <details class="panel">
      <summary>As a ticket, with a command that asks it again</summary>
      <pre>{ticketText(record, "", useContext(CommandFlags))}</pre>
    </details>
  );
}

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
          <>
            <div class="panel flush">
              <Finding entry={{ record, review: record.review }} />
            </div>
            {record.verdict!.kind === VerdictKind.INCORRECT && <Ticket record={record} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
