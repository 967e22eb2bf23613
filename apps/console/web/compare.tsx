import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";
import type { Hunt } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { ComparisonView } from "../compare/view.tsx";
import { useSkip } from "./address.ts";
import { api } from "./api.ts";
import { inConsoleWords } from "./flags.ts";
import { useQuery } from "./hooks.ts";
import { StartLink } from "./hunts/start-link.tsx";
import { subjectOf } from "./hunts/status.tsx";
import { LINKS } from "./links.ts";
import { defaultPair, sameTarget } from "./partner.ts";
import { Form, Input, Select, Submit } from "./ui/form.tsx";
import { NumberedPager, Page } from "./ui/page.tsx";
import { Callout, Empty, Loaded } from "./ui/states.tsx";

/** How many of the newest hunts are listed. An older one can be compared from its own page. */
const OFFERED = 500;
const PAGE_SIZE = 100;
const DEFAULT_MARGIN = "2";

interface Pair {
  a: string;
  b: string;
  /** In points of accuracy. */
  margin: string;
}

const targetOf = ({ manifest }: Hunt): string => `${manifest!.settings!.target} (${manifest!.targetModel})`;

/** Links to both runs, and says when "better" and "worse" are not about one target's change over time. */
function Runs({ a, b }: { a: Hunt; b: Hunt }): JSX.Element {
  const alike = sameTarget(a, b);
  return (
    <>
      {!alike && (
        <Callout tone="info">{`These are different targets: A is ${targetOf(a)}, and B is ${targetOf(b)}.`}</Callout>
      )}
      {alike && timestampMs(a.startTime!) > timestampMs(b.startTime!) && (
        <Callout tone="warning">
          B is the earlier run. To see how the target changed,{" "}
          <a href={LINKS.compare({ a: b.id, b: a.id })}>swap A and B</a>.
        </Callout>
      )}
      <small>
        Open <a href={LINKS.hunt(a.id)}>A: {a.id}</a> or <a href={LINKS.hunt(b.id)}>B: {b.id}</a>
      </small>
    </>
  );
}

function Comparison({ a, b, margin }: Pair): JSX.Element {
  const skip = useSkip();
  const query = useQuery(`${a} ${b} ${margin} ${skip}`, (options) =>
    api.comparisons.compareHunts({ a, b, margin: Number(margin) / 100, skip, examples: PAGE_SIZE }, options),
  );
  return (
    <Loaded query={query}>
      {({ comparison }) => (
        <>
          <Runs a={comparison!.a!.hunt!} b={comparison!.b!.hunt!} />
          <div class="report">
            <ComparisonView
              skip={skip}
              comparison={{ ...comparison!, caveats: comparison!.caveats.map(inConsoleWords) }}
            />
          </div>
          <NumberedPager
            skip={skip}
            shown={Math.max(comparison!.broke.length, comparison!.mended.length)}
            total={Math.max(comparison!.difference!.broke, comparison!.difference!.mended)}
            size={PAGE_SIZE}
          />
        </>
      )}
    </Loaded>
  );
}

function Chooser({ hunts, pair: { a, b, margin } }: { hunts: Hunt[]; pair: Pair }): JSX.Element {
  const unlisted = [...new Set([a, b])].filter((id) => id && !hunts.some((hunt) => hunt.id === id));
  const choices = [
    { value: "", label: "Choose a hunt" },
    ...unlisted.map((id) => ({ value: id, label: id })),
    ...hunts.map((hunt) => ({
      value: hunt.id,
      label: [hunt.id, hunt.manifest!.targetModel, subjectOf(hunt)].join(" · "),
    })),
  ];
  return (
    <Form
      name="Runs to compare"
      class="panel toolbar spread"
      onSend={(values) => {
        location.hash = LINKS.compare({ a: values.text("a"), b: values.text("b"), margin: values.text("margin") });
      }}
    >
      <Select label="A: to compare with" name="a" choices={choices} start={a} />
      <Select label="B: the run in question" name="b" choices={choices} start={b} />
      <Input label="Margin, in points" name="margin" start={margin} range={{ min: 0, max: 99, step: "any" }} />
      <Submit>Compare</Submit>
    </Form>
  );
}

export function ComparePage({ choices }: { choices: URLSearchParams }): JSX.Element {
  const query = useQuery("", async (options) => (await api.hunts.listHunts({ pageSize: OFFERED }, options)).hunts);
  function show(hunts: Hunt[]): JSX.Element {
    const b = choices.get("b") ?? "";
    const a = choices.get("a");
    const pair = { ...(a ? { a, b } : defaultPair(b, hunts)), margin: choices.get("margin") ?? DEFAULT_MARGIN };
    return (
      <>
        {hunts.length > 1 && <Chooser key={String(choices)} hunts={hunts} pair={pair} />}
        {pair.a && pair.b ? (
          <Comparison {...pair} />
        ) : (
          <Empty
            icon="compare"
            title={hunts.length > 1 ? "Choose two runs" : "It takes two runs"}
            text="They need questions in common: run the same suite twice, or a hunt again with the same seed."
          >
            <StartLink like={b || hunts[0]?.id} />
          </Empty>
        )}
      </>
    );
  }
  return (
    <Page
      title="Compare"
      about="Two runs on the same questions: what broke, what was mended, and whether the change in accuracy is beyond chance and the margin."
    >
      <Loaded query={query}>{show}</Loaded>
    </Page>
  );
}
