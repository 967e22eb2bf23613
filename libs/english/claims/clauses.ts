// Cuts a text into clauses, so that each says one thing about one subject. Tables and lists become clauses too.
import { anyOf } from "../reading/patterns.ts";
import { eachSentence } from "../reading/visible.ts";

export interface Clause {
  text: string;
  /** The index of its sentence. A list item or a table's cell is a sentence. */
  sentence: number;
  /** What introduces it: the line before its list or figure, or its row's and its column's headings. */
  heading: string;
  isQuestion: boolean;
  isCell?: boolean | undefined;
  /** For a remark in brackets or between commas: the part of its sentence that comes before it. */
  follows?: string | undefined;
}

const VERB = String.raw`(?:is|are|was|were|has|have|had|costs?|comes?|weighs?|lasts?|runs?|gets?|includes?|offers?|does|can|will)\b`;
const FIGURE = String.raw`(?:(?:just|only|about|up to|an?) )?[$€£¥₹]?\d`;
const NOUN_PHRASE = String.raw`(?:(?:[Tt]he|our|your|its|their) [\w-]+|\p{Lu}[\w-]*)(?: [\w-]+){0,3}?`;

const BOUNDARY = anyOf(
  [
    String.raw`; ?| ?— ?| [–-] (?=\p{L})(?<!\d . )(?=[a-z])`,
    String.raw`,? (?=(?:but|while|whereas|although|though|because|unless|if|unlike|versus|vs\.?|compared (?:to|with)|alongside|(?:down|up) from|so (?:the|it|you|your|that's))\s)`,
    String.raw`, (?=(?:which|plus|including|excluding|so|not|no|just|with|whose|(?:well |just |narrowly )?(?:ahead of|behind)|(?:about|roughly|near|close to|not far)(?= [^,.]{0,40}(?:from|of) \p{Lu})|making|then|now|since|after|before|until|who|we|followed|extend\w+|an? (?:\w+ )?\w+ of|having|replacing|(?:\w+ ){2}(?:after|before)|(?:\d+|\w+) of (?:which|them)|it|it's)\s)`,
    String.raw`(?= than)(?<=\w{3}er|(?:more|less) \w+|\d (?:more|less)) (?<!rather )(?=than (?!\d))`,
    // "and" or a comma joins two clauses when a new subject or a second figure follows it.
    String.raw`, (?=(?:and|or) (?:${NOUN_PHRASE} (?:${VERB}|\w+s\b|(?<=\p{Lu}\w+ )[a-z]+ed (?:it|the)\b|(?:for|at) ${FIGURE}|${FIGURE})|(?:it|there|you|we)\b|${FIGURE}))`,
    String.raw`(?=,? and )(?<=\d[^,;]{0,40})(?<!between [^,;]{1,30}),? (?=and (?:${NOUN_PHRASE} (?:${VERB}|(?:for |at )?${FIGURE})|(?:it|you|can|is|has|now|[a-z]+s|[a-z]+ed) |${FIGURE}[^,;]{0,20} (?:for|on|in|with) ))`,
    String.raw`(?=,| and )(?<=\b${VERB}[^,;]{1,40}),? (?=(?:and )?${NOUN_PHRASE} ${VERB})`,
    String.raw`(?=, )(?<=\d[^,;]{0,30}), (?=(?:the ${NOUN_PHRASE}|${NOUN_PHRASE} (?:at|for)) ${FIGURE}|(?!\d{4} )${FIGURE}\S* (?:\w+ )?(?:for|on) )`,
    " (?=and (?:now|later|then|[a-z]+ed (?:in|on)|(?:ends|terminates|finishes|starts|begins) (?:at|in)) )",
    String.raw` (?=(?:took over from|(?:replaced|succeeded)) \p{Lu})(?<=\p{Lu}\p{Ll}+ )| (?=(?:after|on top of) (?:the|an?) [$€£])`,
    // The end of an opening phrase that sets a time, a condition or a contrast.
    String.raw`(?=, )(?<=^(?:Unlike|Where|While|Whereas|Although|Though|Compared|If|Until|Before|Originally|Previously|Formerly|Once)\b[^,]{4,100}), `,
    // "down from 449 to 419"
    String.raw`(?= to )(?<=\b(?:down|up|\w+ed|grew|fell|rose|risen|cut|went|gone) from \S{1,12}(?: \w+)?) (?=to )`,
  ],
  "u",
);

/** A remark in brackets or between commas, which interrupts its sentence. */
const INSERTION =
  / ?\((?=[^()]{0,100}\b(?:was|previously|formerly|originally|from|until|the \p{Lu}|vs|if|with|for)\b|\p{Lu}[\w ]{1,20}: )([^()]{1,150})\)|, ((?:unlike|which was|formerly|previously|originally|once|compared (?:to|with)|like) (?:[^,]|,\d){1,80}),(?= )/gu;

/** "A and B cost 1 and 2 respectively" as "A cost 1; B cost 2". */
function paired(sentence: string): string {
  if (!sentence.includes("respectively") || sentence.length > 300) return sentence;
  const [, subjects, verb, values] =
    new RegExp(`^(.+? and .+?) (${VERB}) (.+ and .+?),? respectively`).exec(sentence) ?? [];
  const [left = [], right = []] = [subjects, values].map((list) => list?.split(/,? and |, /));
  if (left.length < 2 || left.length !== right.length) return sentence;
  return left.map((subject, i) => `${subject} ${verb} ${right[i]}`).join("; ");
}

type Part = Pick<Clause, "text" | "follows">;

function partsOf(sentence: string): Part[] {
  const insertions: Part[] = [];
  const rest = paired(sentence).replace(INSERTION, (_, bracketed, between, at: number, whole: string) => {
    insertions.push({ text: bracketed ?? between, follows: whole.slice(Math.max(at - 200, 0), at) });
    return "";
  });
  return [...rest.split(BOUNDARY).map((text) => ({ text })), ...insertions].filter(({ text }) =>
    /[\p{L}\d]/u.test(text),
  );
}

const BULLET = /^(?:[-•]|\d{1,2}[.)]) /;
const cellsOf = (row: string): string[] =>
  row
    .split("|")
    .slice(1, row.endsWith("|") ? -1 : undefined)
    .map((cell) => cell.trim());

/** With `sentences`, only the clauses of that many are read. */
export function clausesOf(text: string, sentences = Number.POSITIVE_INFINITY): Clause[] {
  const clauses: Clause[] = [];
  let [sentence, heading, itemsSeen] = [0, "", 0];
  let columns: string[] | undefined;
  for (const line of text.split("\n")) {
    if (sentence >= sentences) break;
    if (!/[\p{L}\d]/u.test(line)) continue;
    if (line.startsWith("|")) {
      const cells = cellsOf(line);
      // Only a table of two columns can do without a row of headings.
      columns ??= cells.length === 2 && /^\W?\d/.test(cells[1]!) ? [] : cells;
      if (columns === cells) continue;
      for (const [i, cell] of cells.entries()) {
        const labels = `${columns[i] ?? ""}, ${cells[0]!.slice(0, 200)}`;
        if (i > 0) clauses.push({ text: cell, sentence: sentence++, heading: labels, isQuestion: false, isCell: true });
      }
      continue;
    }
    columns = undefined;
    // A heading holds for its list, or else for the one line after it.
    const isItem = BULLET.test(line) || /^[^:.]{1,40}: \S/.test(line);
    if (!isItem && itemsSeen > 0) heading = "";
    itemsSeen++;
    for (const each of eachSentence(line.replace(BULLET, ""))) {
      if (sentence >= sentences) break;
      const isQuestion = each.endsWith("?");
      for (const { text, follows } of partsOf(each)) clauses.push({ text, sentence, heading, isQuestion, follows });
      sentence++;
    }
    if (line.endsWith(":") || (!isItem && /^\p{Lu}\S*(?: [\p{Lu}\d]\S*){1,3}(?<![.!?])$/u.test(line)))
      [heading, itemsSeen] = [clauses.at(-1)?.text.slice(-200) ?? "", 0];
  }
  return clauses;
}
