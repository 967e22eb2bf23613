// comparison.html: one page with no script, which needs nothing else, so that it can be forwarded.

import type { Comparison, Side } from "../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import type { GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import { graphName } from "../format.ts";
import { renderStandalone } from "../report/standalone.tsx";
import { PAGE_STYLE, STYLE } from "../report/style.ts";
import { GateView } from "./gate.tsx";
import { COMPARE_STYLE } from "./style.ts";
import { ComparisonView } from "./view.tsx";

export function renderComparison(comparison: Comparison, gate?: GateResult): string {
  const [a, b] = [comparison.a!, comparison.b!];
  const modelOf = ({ hunt }: Side): string => hunt!.manifest!.targetModel;
  const nameOf = (side: Side): string => (modelOf(a) === modelOf(b) ? side.hunt!.id : modelOf(side));
  const { suite, settings } = b.hunt!.manifest!;
  return renderStandalone(
    { title: `${nameOf(a)} and ${nameOf(b)}`, style: STYLE + PAGE_STYLE + COMPARE_STYLE },
    <main class="report">
      <header>
        <div class="brand">HalluHunter</div>
        <h1>{`A: ${nameOf(a)} · B: ${nameOf(b)}`}</h1>
        <div class="soft">{`${suite ? `Suite ${suite.name}` : "Round 0"} · graph ${graphName(settings!.graph)}`}</div>
      </header>
      {gate && <GateView result={gate} />}
      <ComparisonView comparison={comparison} />
    </main>,
  );
}
