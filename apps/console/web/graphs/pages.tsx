// How documents were read: their facts with quotes, and where they disagree.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { groupBy, sum } from "../../../../libs/collections.ts";
import { placeText } from "../../../../libs/domain/evidence.ts";
import type { Disagreement, Section } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { counted } from "../../../../libs/text/prose.ts";

/** A rule makes a relation of the sentence itself, with a gap for the value. The quote says that better. */
const isSentence = (relation: string): boolean => relation.includes("…");

function PageFacts({ file, sections, isFirst }: { file: string; sections: Section[]; isFirst: boolean }): JSX.Element {
  const [open, setOpen] = useState(isFirst);
  const facts = sum(sections.map((section) => section.facts));
  const stated = sections.flatMap(({ place, stated }) => stated.map((fact) => ({ ...fact, place })));
  const silent = sections.filter((section) => section.facts === 0 && section.place).map(({ place }) => place);
  return (
    <details class="page-facts" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <b>{file}</b> <span class={facts > 0 ? "badge info" : "badge"}>{counted(facts, "fact")}</span>
      </summary>
      {open && (
        <ul class="stated">
          {stated.map(({ subject, relation, value, quote, place }, i) => (
            <li key={i}>
              <b>{value}</b> <span class="soft">{isSentence(relation) ? subject : `${relation} of ${subject}`}</span>
              {quote && <blockquote>{quote}</blockquote>}
              <small>{place}</small>
            </li>
          ))}
          {stated.length < facts && <li class="soft">{counted(facts - stated.length, "more fact")} not shown.</li>}
          {silent.length > 0 && <li class="soft">No fact was found in: {silent.join("; ")}.</li>}
        </ul>
      )}
    </details>
  );
}

export function PagesRead({ sections }: { sections: Section[] }): JSX.Element | null {
  if (sections.length === 0) return null;
  const pages = [...groupBy(sections, ({ file }) => file)];
  const first = sections.find(({ facts }) => facts > 0)?.file;
  return (
    <section class="panel" aria-label="Facts by page">
      <h2>Facts by page</h2>
      <p class="soft lead">Each fact has the words that state it. A page with no fact is never asked about.</p>
      {pages.map(([file, own]) => (
        <PageFacts key={file} file={file} sections={own} isFirst={file === first} />
      ))}
    </section>
  );
}

export function Disagreements({ found }: { found: Disagreement[] }): JSX.Element | null {
  if (found.length === 0) return null;
  return (
    <section class="panel" aria-label="Disagreements">
      <h2>Where the pages disagree</h2>
      <p class="soft lead">
        These are not asked, since either answer could be called wrong. Mend the page that is out of date.
      </p>
      {found.map(({ statements }, i) => (
        <ul key={i} class="stated sides">
          {statements.map(({ value, evidence }) => (
            <li key={value}>
              <b>{value}</b>
              <blockquote>{evidence!.quote}</blockquote>
              <small>{placeText(evidence!)}</small>
            </li>
          ))}
        </ul>
      ))}
    </section>
  );
}
