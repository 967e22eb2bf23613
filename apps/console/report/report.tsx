// report.html: one page that needs nothing else, so that it can be forwarded. It is made in Node or in a browser.

import type { JSX } from "preact";
import { COMPARE_STYLE } from "../compare/style.ts";
import { GATE_TITLES } from "../compare/wording.ts";
import { graphName, utc } from "../format.ts";
import { ChartHost, type ChartProps } from "./chart.tsx";
import { CommandFlags } from "./finding.tsx";
import { SCRIPT, SCRIPT_HASH } from "./script.ts";
import { markup, renderStandalone } from "./standalone.tsx";
import { PAGE_STYLE, STYLE } from "./style.ts";
import { type Results, SummaryView } from "./summary-view.tsx";

const CHART_WIDTHS = { whole: 958, half: 450, phone: 340 };

export interface ReportOptions {
  /** Charts are drawn in it. */
  document: Document;
  /** The flags by which a ticket's command finds the hunt. */
  flags?: string[];
}

export function renderReport(results: Results, { document, flags = [] }: ReportOptions): string {
  const { summary, gate } = results;
  const { id, manifest, startTime } = summary.hunt!;
  const { suite, settings, targetModel } = manifest!;
  const asked = suite ? `the suite ${suite.name}` : graphName(settings!.graph);
  const DrawnChart = ({ draw, half }: ChartProps): JSX.Element => (
    <>
      <div class="wide-only" {...markup(draw(document, CHART_WIDTHS[half ? "half" : "whole"]).outerHTML)} />
      <div class="narrow-only" {...markup(draw(document, CHART_WIDTHS.phone).outerHTML)} />
    </>
  );
  return renderStandalone(
    {
      title: `${gate ? `${GATE_TITLES[gate.state]} · ` : ""}${targetModel}`,
      style: STYLE + COMPARE_STYLE + PAGE_STYLE,
      script: { text: SCRIPT, hash: SCRIPT_HASH },
    },
    <main class="report">
      <header class="masthead">
        <div class="brand">HalluHunter</div>
        <h1>{`Fact check of ${targetModel}, against ${asked}`}</h1>
        <div class="soft">{`${utc(startTime)} · hunt ${id}`}</div>
      </header>
      <ChartHost.Provider value={DrawnChart}>
        <CommandFlags.Provider value={flags}>
          <SummaryView {...results}>
            <search>
              <input
                id="search"
                type="search"
                placeholder="Search questions, replies and facts"
                aria-label="Search the findings"
              />
              <output class="soft" />
            </search>
          </SummaryView>
        </CommandFlags.Provider>
      </ChartHost.Provider>
    </main>,
  );
}
