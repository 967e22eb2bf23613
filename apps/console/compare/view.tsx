// Two runs side by side, for comparison.html and the console alike.

import type { JSX } from "preact";
import { factsText } from "../../../libs/domain/question.ts";
import { points } from "../../../libs/domain/regression.ts";
import { questionTypes } from "../../../libs/domain/words.ts";
import { type Record, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  type ChangedQuestion,
  type Comparison,
  Outcome,
} from "../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { expectedText, letteredOptions, TYPE_NAMES } from "../format.ts";
import { INTERVAL, Wide } from "../report/parts.tsx";
import { ReplyText } from "../report/reply.tsx";
import { Span } from "./span.tsx";
import {
  changeInterval,
  changeSentence,
  leftOutSentences,
  OUTCOME_TITLES,
  outcomeSentence,
  sideRows,
} from "./wording.ts";

type Props = { comparison: Comparison };

const TONES = ["", "tone-good", "tone-good", "tone-bad", "tone-unsure"] satisfies { [O in Outcome]: string };

function Verdict({ comparison }: Props): JSX.Element {
  const { outcome, difference, margin } = comparison;
  return (
    <section class={`verdict ${TONES[outcome]}`}>
      <h2>{OUTCOME_TITLES[outcome] || `${points(difference!.change!)} points from A to B`}</h2>
      {outcome !== Outcome.UNSPECIFIED && <p>{outcomeSentence(comparison)}</p>}
      <p class="soft">{changeSentence(difference!)}</p>
      <Span difference={difference!} margin={margin} />
    </section>
  );
}

function Sides({ comparison }: Props): JSX.Element {
  return (
    <section>
      <h2>The two runs</h2>
      <p class="soft">{`On the ${number(comparison.difference!.pairs)} questions that are graded in both.`}</p>
      <table class="sides">
        <thead>
          <tr>
            <td />
            <th class="number">A</th>
            <th class="number">B</th>
          </tr>
        </thead>
        <tbody>
          {sideRows(comparison).map(([heading, a, b]) => (
            <tr>
              <td class="soft">{heading}</td>
              <td>{a}</td>
              <td>{b}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Groups({ comparison }: Props): JSX.Element {
  const { types, topics, graph } = comparison;
  const groups = [...types.map((type) => ({ ...type, name: TYPE_NAMES[questionTypes.parse(type.name)!] })), ...topics];
  return (
    <section>
      <h2>Where it changed</h2>
      <p class="soft">Each interval stands alone, so among many groups one may stray by chance.</p>
      <Wide label="Changes by group">
        <table>
          <thead>
            <tr>
              <td />
              {["Pairs", "Broke", "Mended", "Points", INTERVAL].map((heading) => (
                <th class={heading === INTERVAL ? "number detail-cell" : "number"}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {groups.map(({ name, difference }) => (
              <tr>
                <td>{name}</td>
                {[difference!.pairs, difference!.broke, difference!.mended].map((count) => (
                  <td class="number">{number(count)}</td>
                ))}
                <td class="number">{points(difference!.change!)}</td>
                <td class="number soft detail-cell">{changeInterval(difference!)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Wide>
      <h3>Left out</h3>
      {leftOutSentences(comparison).map((sentence) => (
        <p>{sentence}</p>
      ))}
      {leftOutSentences(comparison).length === 0 && <p>Nothing: every question counts.</p>}
      <p class="soft">{`Questions were checked against ${graph} and its reviews.`}</p>
    </section>
  );
}

function ReplyCell({ side, record, right }: { side: string; record: Record; right: boolean }): JSX.Element {
  return (
    <td class={right ? "right" : "wrong"} data-label={`${side} replied`}>
      <ReplyText record={record} />
      {record.verdict!.kind === VerdictKind.ABSTAINED && <small>abstained</small>}
      {record.verdict!.kind === VerdictKind.DISPUTED && <small>disputed</small>}
    </td>
  );
}

function partText(skip: number, shown: number): string {
  if (skip === 0) return `These are the first ${number(shown)}.`;
  return shown > 0 ? `These are ${number(skip + 1)} to ${number(skip + shown)}.` : "They are on earlier pages.";
}

function Changed({
  broke,
  changed,
  total,
  skip,
}: {
  skip: number;
  broke: boolean;
  changed: ChangedQuestion[];
  total: number;
}): JSX.Element {
  const shown = changed.length < total ? ` ${partText(skip, changed.length)}` : "";
  return (
    <section>
      <h2>{`${broke ? "What broke" : "What was mended"}: ${number(total)}`}</h2>
      <p class="soft">{`Questions that ${broke ? "A" : "B"} got right and ${broke ? "B" : "A"} did not.${shown}`}</p>
      {changed.length > 0 && (
        <table class="changed stacked">
          <thead>
            <tr>
              {["Question", "Expected", "A replied", "B replied"].map((heading) => (
                <th>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {changed.map(({ a, b }) => (
              <tr>
                <td>
                  {b!.question!.text}
                  <small>{letteredOptions(b!.question!).join(" · ")}</small>
                  <small>{factsText(b!.question!)}</small>
                </td>
                <td data-label="Expected">
                  {expectedText(b!.question!)}
                  {a!.question!.id !== b!.question!.id && (
                    <small>{`A was asked "${a!.question!.text}", expecting ${expectedText(a!.question!)}`}</small>
                  )}
                </td>
                <ReplyCell side="A" record={a!} right={broke} />
                <ReplyCell side="B" record={b!} right={!broke} />
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

/** `skip` is how many changed questions come before those that it holds. */
export function ComparisonView({ comparison, skip = 0 }: Props & { skip?: number }): JSX.Element {
  const { caveats, broke, mended, difference } = comparison;
  return (
    <>
      <Verdict comparison={comparison} />
      {caveats.map((caveat) => (
        <section class="caveat">{caveat}</section>
      ))}
      <div class="halves">
        <Sides comparison={comparison} />
        <Groups comparison={comparison} />
      </div>
      <Changed broke changed={broke} skip={skip} total={difference!.broke} />
      <Changed broke={false} changed={mended} skip={skip} total={difference!.mended} />
    </>
  );
}
