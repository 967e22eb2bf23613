// report.html: one page that needs nothing else, so that it can be forwarded.
import { createHash } from "node:crypto";
import { parseHTML } from "linkedom";
import type { JSX } from "preact";
import { render } from "preact-render-to-string";
import { huntStates } from "../../../libs/domain/words.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { GateView } from "../compare/gate.tsx";
import { COMPARE_STYLE } from "../compare/style.ts";
import { GATE_TITLES } from "../compare/wording.ts";
import { graphName, utc } from "../format.ts";
import { ChartHost, type ChartProps } from "./chart.tsx";
import { Doubted } from "./doubted.tsx";
import { Findings, SEARCH_SCRIPT } from "./findings.tsx";
import { PAGE_STYLE, STYLE } from "./style.ts";
import { SummaryView } from "./summary-view.tsx";

const scriptHash = createHash("sha256").update(SEARCH_SCRIPT).digest("base64");
const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'`;

/** Inserts raw HTML. Only for our own markup, never for text from a graph or a model. */
const markup = (html: string): { dangerouslySetInnerHTML: { __html: string } } => ({
  dangerouslySetInnerHTML: { __html: html },
});

/** Drawn for the page at its widest; a narrower one scales it down. */
function DrawnChart({ draw, half }: ChartProps): JSX.Element {
  return (
    <div
      class={half ? undefined : "whole-width"}
      {...markup(draw(parseHTML("<html></html>").document, half ? 480 : 1018).outerHTML)}
    />
  );
}

interface ReportProps {
  summary: Summary;
  findings: Record[];
  disputed: Record[];
  gate: GateResult | undefined;
}

function Report({ summary, findings, disputed, gate }: ReportProps): JSX.Element {
  const { id, state, reason, manifest, startTime } = summary.hunt!;
  const { suite, settings } = manifest!;
  const asked = suite ? `Suite ${suite.name}` : `Graph ${graphName(settings!.graph)}`;
  const unfinished =
    state === HuntState.FINISHED ? "" : `This hunt is ${huntStates.word(state)}, so its figures are partial. `;
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <title>{`${gate ? `${GATE_TITLES[gate.state]} · ` : ""}${manifest!.targetModel} · HalluHunter`}</title>
        <style {...markup(STYLE + PAGE_STYLE + (gate ? COMPARE_STYLE : ""))} />
      </head>
      <body>
        <main class="report">
          <header>
            <div class="brand">HalluHunter</div>
            <h1>{manifest!.targetModel}</h1>
            <div class="soft">{`${asked} · hunt ${id} · ${utc(startTime)}`}</div>
          </header>
          {gate && <GateView result={gate} />}
          {(unfinished || reason) && <section class="caveat">{unfinished + reason}</section>}
          <ChartHost.Provider value={DrawnChart}>
            <SummaryView summary={summary} />
          </ChartHost.Provider>
          <Findings findings={findings} summary={summary} />
          <Doubted disputed={disputed} summary={summary} />
        </main>
        <script {...markup(SEARCH_SCRIPT)} />
      </body>
    </html>
  );
}

export const renderReport = (
  summary: Summary,
  findings: Record[],
  gate?: GateResult,
  disputed: Record[] = [],
): string =>
  `<!doctype html>\n${render(<Report summary={summary} findings={findings} disputed={disputed} gate={gate} />)}\n`;
