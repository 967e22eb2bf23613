// The outcome of asking a hunt's findings again.
import type { JSX } from "preact";
import { VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { SuiteSource } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { counted, number } from "../../../../libs/text/prose.ts";
import { expectedText, graded, ungraded } from "../../format.ts";
import { ReplyText } from "../../report/reply.tsx";
import { choose, useChoices } from "../address.ts";
import { api } from "../api.ts";
import { usePages, useQuery } from "../hooks.ts";
import { LINKS } from "../links.ts";
import { Switch } from "../ui/form.tsx";
import { Pager, Table } from "../ui/page.tsx";
import { QuestionCell } from "../ui/question.tsx";
import { Loaded } from "../ui/states.tsx";

const { CORRECT, INCORRECT, ABSTAINED } = VerdictKind;
const PAGE_SIZE = 10;
const REPLY_CHARS = 200;

function Replies({
  hunt: { id, judged },
  verdict,
  name,
}: {
  hunt: Hunt;
  verdict: VerdictKind;
  name: string;
}): JSX.Element {
  const pages = usePages();
  const request = { huntId: id, verdict, pageSize: PAGE_SIZE, pageToken: pages.token };
  const query = useQuery(
    `${name} ${pages.token}`,
    (options) => api.records.listRecords(request, options),
    undefined,
    judged,
  );
  return (
    <Loaded query={query}>
      {({ records, nextPageToken }) => (
        <>
          <Table name={name} columns={["Question", "Right answer", "Reply now"]}>
            {/* Later rounds are a gate's repeats. */}
            {records
              .filter(({ round }) => round === 0)
              .map((record) => (
                <tr key={record.slot}>
                  <QuestionCell question={record.question!} />
                  <td class="text" data-label="Right answer">
                    {expectedText(record.question!)}
                  </td>
                  <td class="text" data-label="Reply now">
                    <ReplyText record={record} length={REPLY_CHARS} />
                  </td>
                </tr>
              ))}
          </Table>
          <Pager pages={pages} next={records.at(-1)?.round ? "" : nextPageToken} />
        </>
      )}
    </Loaded>
  );
}

function Mends({ hunt, earlier }: { hunt: Hunt; earlier: string }): JSX.Element | null {
  const chosen = Number(useChoices().get("show"));
  const { data } = useQuery(
    hunt.id,
    (options) => api.hunts.getSummary({ huntId: hunt.id }, options),
    undefined,
    hunt.judged,
  );
  const tally = data?.summary?.rounds[0]?.tally;
  if (!tally) return null;
  const groups = [
    { value: INCORRECT, name: "Still wrong", count: tally.incorrect },
    { value: CORRECT, name: "Mended", count: tally.correct },
    { value: ABSTAINED, name: "Now declined", count: tally.abstained },
  ].filter(({ count }) => count > 0);
  const shown = groups.find(({ value }) => value === chosen) ?? groups[0];
  const asked = graded(tally) + ungraded(tally);
  const others = asked - tally.incorrect - tally.correct - tally.abstained;
  return (
    <section class="form" aria-label="Mends">
      <div class="panel">
        <h2>
          {number(tally.correct)} of {counted(asked, "finding")} {tally.correct === 1 ? "is" : "are"} mended
        </h2>
        <p class="soft lead">
          These questions were answered wrongly in <a href={LINKS.hunt(earlier)}>{earlier}</a>, and were asked again.
          {others > 0 && ` ${number(others)} could not be graded, or are disputed.`} A target whose replies vary gets
          some right by chance.
        </p>
        {shown && (
          <div class="toolbar">
            <Switch<VerdictKind>
              label="Show"
              choices={groups.map(({ value, name, count }) => ({ value, label: `${name}: ${number(count)}` }))}
              value={shown.value}
              onChoose={(verdict) => choose({ show: String(verdict), pages: "" })}
            />
          </div>
        )}
      </div>
      {shown && <Replies key={shown.name} hunt={hunt} verdict={shown.value} name={shown.name} />}
    </section>
  );
}

/** Shows nothing unless the hunt runs a suite of another hunt's findings. */
export function MendView({ hunt }: { hunt: Hunt }): JSX.Element | null {
  const { suite } = hunt.manifest!;
  return suite?.source === SuiteSource.FINDINGS && hunt.judged > 0 ? (
    <Mends hunt={hunt} earlier={suite.huntId} />
  ) : null;
}
