import type { JSX } from "preact";
import { asks } from "../../../libs/domain/words.ts";
import type { HuntSettings } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { appealSettingsText, appealsText } from "../appeal-wording.ts";
import { usageLines } from "../wording.ts";
import { Section, Terms } from "./parts.tsx";

const byCount = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .sort(([, a], [, b]) => b - a)
    .map(([name, count]) => `${name}: ${number(count)}`)
    .join(" · ");

function strategyText({ strategy, paper }: HuntSettings): string {
  if (strategy !== "paper") return strategy;
  const { explore, lowAccuracy, lowAccuracyPercentile, similar } = paper!;
  return `paper (Algorithm 1; e = ${explore}, a = ${lowAccuracy}${lowAccuracyPercentile ? " as a percentile" : ""}, k = ${similar})`;
}

export function Method({ summary }: { summary: Summary }): JSX.Element {
  const { hunt, skipped, findingsByStep, auditHead } = summary;
  const { settings, sentenceModel, targetModel, suite } = hunt!.manifest!;
  const { graph, topics, hops, ask, seed, rounds, stopping } = settings!;
  const { judge } = hunt!;
  const judgeDetails = [
    sentenceModel,
    judge!.model && `judge model ${judge!.model}`,
    judge!.threshold !== undefined && `threshold ${judge!.threshold}`,
  ].filter(Boolean);
  const terms = {
    Target: targetModel,
    Suite: suite && `${suite.name}@${suite.version}`,
    Graph: graph,
    Topics: topics.join(" · ") || (!suite && "the whole graph"),
    Questions:
      !suite &&
      `facts joined in one: ${hops.join(", ")} · asking for the ${ask.map(asks.word).join(" or the ")} · seed ${seed}`,
    Strategy: rounds! > 1 && strategyText(settings!),
    "Stopping rule":
      !!stopping?.when.length && `when ${stopping.when.join(" or ")} levels off (tolerance ${stopping.tolerance})`,
    Judge: judge!.method + (judgeDetails.length > 0 ? ` (${judgeDetails.join(", ")})` : ""),
    Appeals: [appealSettingsText(judge!), appealsText(summary)].filter(Boolean).join(". "),
    Verdicts: hunt!.revision > 0 && `revision ${hunt!.revision}, judged again after the hunt; revision 0 steered it`,
    "Findings, by the judge's rule that decided": byCount(findingsByStep),
    "Facts that made no fair question": byCount(skipped),
    ...usageLines(summary),
    "Started by": hunt!.startedBy,
    "Audit trail head": auditHead,
    "To verify it": auditHead && `halluhunter audit verify ${hunt!.id} --head ${auditHead}`,
  };
  return (
    <Section title="How it was measured">
      <Terms terms={terms} />
    </Section>
  );
}

export function Departures({ summary: { departures } }: { summary: Summary }): JSX.Element {
  return (
    <Section
      title="Departures from the paper"
      note="This hunt has the paper's preset, under which an unreadable reply counts as wrong. It still differs in these ways."
    >
      <ul>
        {departures.map((departure) => (
          <li>{departure}</li>
        ))}
      </ul>
    </Section>
  );
}
