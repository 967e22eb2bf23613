import type { ComponentChildren, JSX } from "preact";
import type { Tally } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { graded, interval, percent } from "../format.ts";

export const INTERVAL = "95% interval";

export function Section(props: {
  id?: string;
  title: string;
  note?: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <section id={props.id}>
      <h2>{props.title}</h2>
      {props.note && <p class="soft">{props.note}</p>}
      {props.children}
    </section>
  );
}

/** A table that may be wider than a phone. The keyboard can scroll it. */
export const Wide = ({ label, children }: { label: string; children: ComponentChildren }): JSX.Element => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard.
  <figure class="wide" aria-label={label} tabIndex={0}>
    {children}
  </figure>
);

/** The first column names the rows. The others hold numbers, except that one with no heading holds a Range. */
export function Table({
  headings,
  stacked,
  children,
}: {
  headings: string[];
  stacked?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <Wide label={`Table by ${headings[0]!.toLowerCase()}`}>
      <table class={stacked ? "stacked pairs" : undefined}>
        <thead>
          <tr>
            {headings.map((heading, i) =>
              heading ? (
                <th class={i === 0 ? undefined : heading === INTERVAL ? "number detail-cell" : "number"}>{heading}</th>
              ) : (
                <td class="range-cell" />
              ),
            )}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </Wide>
  );
}

/** An accuracy and its interval on a scale of 0 to 100%, with a tick at the accuracy that it is compared with. */
export function Range({ tally, against }: { tally: Tally; against?: number }): JSX.Element | null {
  const { accuracy, low, high } = tally;
  if (accuracy === undefined) return null;
  return (
    <span class="range" aria-hidden="true">
      <span class="range-band" style={{ left: percent(low!), width: percent(high! - low!) }} />
      {against !== undefined && <span class="range-tick" style={{ left: percent(against) }} />}
      <span class="range-dot" style={{ left: percent(accuracy) }} />
    </span>
  );
}

export const TALLY_HEADINGS = ["Accuracy", "", INTERVAL, "Correct"];

export function TallyCells({ tally }: { tally: Tally }): JSX.Element {
  return (
    <>
      <td class="number">{percent(tally.accuracy)}</td>
      <td class="range-cell">
        <Range tally={tally} />
      </td>
      <td class="number detail-cell">{interval(tally)}</td>
      <td class="number">{`${number(tally.correct)} of ${number(graded(tally))}`}</td>
    </>
  );
}

export function Terms({ terms }: { terms: Record<string, string | false | undefined> }): JSX.Element {
  return (
    <dl>
      {Object.entries(terms)
        .filter(([, text]) => text)
        .map(([term, text]) => (
          <>
            <dt>{term}</dt>
            <dd>{text}</dd>
          </>
        ))}
    </dl>
  );
}
