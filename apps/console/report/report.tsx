// report.html: one page that needs nothing else, so that it can be forwarded.
import { createHash } from "node:crypto";
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { parseHTML } from "linkedom";
import type { JSX } from "preact";
import { render } from "preact-render-to-string";
import { huntStates } from "../../../libs/domain/words.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { accuracyChart, coverageChart, heatMap } from "../charts.ts";
import { BIAS_NOTE, graded, interval, number, percent, ungraded } from "../format.ts";
import { Findings, SEARCH_SCRIPT } from "./findings.tsx";
import { STYLE } from "./style.ts";
import { Method, Topics, WeakestRelations } from "./tables.tsx";

const scriptHash = createHash("sha256").update(SEARCH_SCRIPT).digest("base64");
const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'`;

/** Markup of our own making. Graphs' and models' text never comes this way. */
const markup = (html: string): { dangerouslySetInnerHTML: { __html: string } } => ({
  dangerouslySetInnerHTML: { __html: html },
});

function Tile({ title, figure, detail }: { title: string; figure: string; detail: string }): JSX.Element {
  return (
    <div class="tile">
      <div class="soft">{title}</div>
      <div class="figure">{figure}</div>
      <div class="soft">{detail}</div>
    </div>
  );
}

function Chart({ title, note, chart }: { title: string; note: string; chart: Element }): JSX.Element {
  return (
    <section>
      <h2>{title}</h2>
      <p class="soft">{note}</p>
      <div {...markup(chart.outerHTML)} />
    </section>
  );
}

function Headlines({ summary: { hunt, rounds, total } }: { summary: Summary }): JSX.Element {
  const first = rounds[0]!.tally!;
  const kinds = (["unreadable", "truncated", "filtered", "failed"] as const).filter((kind) => total![kind] > 0);
  return (
    <div class="row">
      <Tile
        title="Accuracy in round 0"
        figure={percent(first.accuracy)}
        detail={`95% interval ${interval(first)}, from ${number(graded(first))} random questions`}
      />
      <Tile
        title="Errors found"
        figure={number(total!.incorrect)}
        detail={`in ${number(hunt!.judged)} questions over ${rounds.length} round${rounds.length === 1 ? "" : "s"}`}
      />
      <Tile title="Abstained" figure={number(total!.abstained)} detail="counted against accuracy, but not as errors" />
      <Tile
        title="Ungraded"
        figure={number(ungraded(total!))}
        detail={kinds.map((kind) => `${number(total![kind])} ${kind}`).join(", ") || "every reply could be graded"}
      />
    </div>
  );
}

function Report({ summary, findings }: { summary: Summary; findings: Record[] }): JSX.Element {
  const { hunt, rounds, total, weakestRelations } = summary;
  const { id, state, reason, manifest, startTime } = hunt!;
  const { document } = parseHTML("<html></html>");
  const started = `${timestampDate(startTime!).toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const unfinished =
    state === HuntState.FINISHED ? "" : `This hunt is ${huntStates.word(state)}, so its figures are partial. `;
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <title>{`${manifest!.targetModel} · HalluHunter`}</title>
        <style {...markup(STYLE)} />
      </head>
      <body>
        <main>
          <header>
            <div class="brand">HalluHunter</div>
            <h1>{manifest!.targetModel}</h1>
            <div class="soft">{`Graph ${manifest!.settings!.graph.split("@")[0]} · hunt ${id} · ${started}`}</div>
          </header>
          {(unfinished || reason) && <section class="notice">{unfinished + reason}</section>}
          <Headlines summary={summary} />
          <div class="row wide">
            <Chart title="Accuracy by round" note={BIAS_NOTE} chart={accuracyChart(document, rounds)} />
            <Chart
              title="Coverage by round"
              note="Of the entities not asked about so far, the share that lie one fact away from one that was."
              chart={coverageChart(document, rounds)}
            />
          </div>
          <Chart
            title="Accuracy by round and question type"
            note="Stronger colour is higher accuracy. Guessing scores 50% on Yes/No and 25% on multiple choice."
            chart={heatMap(document, rounds)}
          />
          {summary.topics.length > 1 && <Topics summary={summary} />}
          {weakestRelations.length > 0 && <WeakestRelations relations={weakestRelations} />}
          <Method summary={summary} />
          <Findings findings={findings} total={total!.incorrect} />
        </main>
        <script {...markup(SEARCH_SCRIPT)} />
      </body>
    </html>
  );
}

export const renderReport = (summary: Summary, findings: Record[]): string =>
  `<!doctype html>\n${render(<Report summary={summary} findings={findings} />)}\n`;
