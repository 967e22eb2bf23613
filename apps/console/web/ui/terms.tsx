// The product's terms, explained where a page uses them.
import type { JSX } from "preact";
import { useId } from "preact/hooks";

export const TERMS = {
  target: "The model or application under test.",
  hunt: "One run of questions against one target.",
  round:
    "A step of a hunt. Round 0 asks at random, so it measures accuracy. Later rounds aim at what the target got wrong.",
  graph: "The facts that questions are made from and replies are checked against.",
  finding: "A reply that was judged wrong, with the evidence.",
  problem: "Findings that have one cause, and so one mend.",
  cause: "Why a reply was wrong, where the evidence shows it, such as an out-of-date value.",
  gate: "The checks that a hunt must pass, such as a least accuracy. It is unmeasured when too few replies were graded.",
  baseline: "An approved hunt that later ones are compared with.",
  suite: "A frozen set of questions, for comparing targets or dates.",
  record: "One question, with its reply and verdict.",
  verdict:
    "How a reply was judged: correct, incorrect, abstained (it declined) or disputed (the fact itself is in doubt). " +
    "Unreadable, truncated, filtered and failed replies are ungraded, and count in no accuracy.",
  appeal: "Follow-up questions that a suspected error gets before it counts.",
  kind: "How a fact is asked: as Yes/No, as multiple choice, as an open (WH) question, or with something false put in.",
  relation: "What a fact says of its subject, such as its price. In a table, it is a column.",
  accuracy: "The share of graded replies that were correct. Declining to answer counts against it.",
  margin: "The largest change in accuracy that you would not care about.",
  hop: "One fact in a chain. A question of two hops needs two facts, such as the country of a product's maker.",
  topic: "A named part of a graph.",
  WH: "An open question, such as “What is…?” or “Who…?”, with no options to choose from.",
  "in doubt": "The judge was not sure of this verdict, so it comes first in review.",
};

type Name = keyof typeof TERMS;

const PATTERN = new RegExp(`\\b((?:${Object.keys(TERMS).join("|")})s?\\b[.,)]*)`, "i");
const NAMES = new Map(Object.keys(TERMS).map((name) => [name.toLowerCase(), name as Name]));

/** `after` is the punctuation that follows it, which must stay on its line. */
function Term({ word, name, after }: { word: string; name: Name; after: string }): JSX.Element {
  const id = useId();
  return (
    <span class="unbroken">
      <button type="button" class="term" popovertarget={id}>
        {word}
      </button>
      <span id={id} popover="auto" class="meaning">
        {TERMS[name]}
      </span>
      {after}
    </span>
  );
}

/** The console's own text, in which the first use of each term opens its meaning. */
export function Explained({ text }: { text: string }): JSX.Element {
  const seen = new Set<Name>();
  const parts = text.split(PATTERN).map((part, i) => {
    const word = part.replace(/[.,)]+$/, "");
    const name = i % 2 === 1 && NAMES.get(word.toLowerCase().replace(/s$/, ""));
    if (!name || seen.has(name)) return part;
    seen.add(name);
    return <Term key={name} word={word} name={name} after={part.slice(word.length)} />;
  });
  return <>{parts}</>;
}
