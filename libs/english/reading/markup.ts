// The marks that replies carry besides their words, as data: each pattern with what takes its place, applied in order.

/**
 * The pattern is tried only on a text that has one of the characters of `cues`, which is far quicker to find out.
 * A pattern that starts with a rare character is also much faster than one that starts by looking back.
 */
export type Rewrite = [pattern: RegExp, replacement: string, cues?: string];

const SOURCE = "sources?|src|refs?|references?|citations?|cite|docs?|documents?|id|chunk|passage|context|kb|faq|pages?";
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const FILE = String.raw`[\w-]{1,80}\.(?:pdf|docx?|md|txt|html?|csv|xlsx?|json)\b`;

/** Citation marks and lists of sources. They hold numbers and names that are no part of the answer. */
export const CITATIONS: Rewrite[] = [
  // A heading with its list, or a line of its own.
  [
    /^(?<=\S\s{0,9}\n)[\W_]{0,6}(?:sources?|references?|citations?|see also|learn more|further reading|related(?: articles| links)?)(?: used| consulted)?(?: ?\(\d+\))?[*_]{0,2}(?::.*|$)(?:\n{1,2} {0,4}(?:[-*•[]|\d+[.)]|http).*|\n.+)*/gim,
    "",
  ],
  [/([.!)] )[*_]{0,2}(?:sources?|references?)[*_]{0,2}: .*/gi, "$1", ":"],
  [/\[(?<=\n\[)\^?\d{1,3}\]:? .*/g, "", "["], // a footnote
  [
    /【[^【】]{0,100}[†:\d][^【】]{0,100}】|【\d】|##\d{1,3}\$\$|\ue200[^\ue200\ue201]{0,200}\ue201|(?:cite)?turn\d+[a-z]+\d+/g,
    "",
  ],
  [
    /:contentReference\[[^[\]]{0,40}\](?:\{[^{}]{0,40}\})?|<(sup|source|ref|citation)\b[^<>]{0,200}>[^<>]{0,200}<\/\1>/g,
    "",
    "[<",
  ],
  [/\[(?<=\S ?\[)\[?\^?\d{1,3}(?:[,;–-] ?\d{1,3}){0,9}\^?\]\]?(?:\([^()\s]{0,500}\))?/g, "", "["], // [1], [^2], [1, 3](link)
  [
    new RegExp(
      String.raw`\[(?<=\S ?\[)\[?\^?(?:(?:${SOURCE})(?![a-z])|[a-z]{1,3}[-_]?\d|${FILE})[^[\]\n]{0,120}\]\]?(?:\([^()\s]{0,500}\))?`,
      "gi",
    ),
    "",
    "[",
  ],
  [
    new RegExp(
      String.raw`\((?<=\S ?\()(?:(?:see|per|from|cf\.) )?(?:(?:${SOURCE}|section|table|pp?\.|§) ?[:#\d]|[^()\n]{0,60}(?:${FILE}|, (?:page|pp?\.|section) ?\d))[^()\n]{0,120}\)`,
      "gi",
    ),
    "",
    "(",
  ],
  [/\((?<=\S ?\()see [^()\n]{0,120}\)/gi, "", "("],
  [/(?=[⁰¹²³⁴-⁹])(?<=\p{L}{3}|[.,!])(?<!\b(?:met(?:er|re)s?|miles?|feet|inch))[⁰¹²³⁴-⁹]+/gu, "", RAISED], // a raised footnote number, but not km²
];

/** Powers and fractions are set apart, since normalising would make 108 of 10⁸. */
export const SMALL_DIGITS: Rewrite[] = [
  [/(?<=10)⁻?[⁰¹²³⁴-⁹]+/g, "^$&", RAISED],
  [/(?<=\d)[½¼¾]/g, " $&", "½¼¾"],
];

/** Invisible characters and curly quotes. */
export const TYPOGRAPHY: Rewrite[] = [
  [/\p{Cf}/gu, ""],
  [/[‘’]/g, "'"],
  [/[“”]/g, '"'],
];

/** LaTeX. */
export const MATHS: Rewrite[] = [
  [/\\(?:text|textbf|mathrm|mathbf|operatorname)\{([^{}]*)\}/g, "$1"],
  [/\{,\}/g, ","],
  [/\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}/g, "$1/$2"],
  [/\\(?:times|cdot)\b/g, "×"],
  [/\\approx\b/g, "≈"],
  [/\\div\b/g, "/"],
  [/\^\{?\\circ\}?/g, "°"],
  [/\^\{(-?\d+)\}/g, "^$1"],
  [/\\([$%&])/g, "$1"],
  [/\\[,;! ]|\\q?quad\b/g, " "],
  [/\\[[\]()]|\\(?:left|right)\b|\$\$/g, ""],
];

/** Markdown, HTML and special tokens. */
export const MARKUP: Rewrite[] = [
  [/^(?=.{0,200}[❌✗✘])(?!.{0,200}[✅✓✔])\W{0,8}[A-H][.)].*/gmu, "", "❌✗✘"], // an option that is crossed out
  [/(?<=^[^\n:]{1,40}: )[❌✗✘]\ufe0f?$/gmu, "no", "❌✗✘"],
  [/^\W{0,3}[A-H][.)] .{1,200} [-–—] (?:no|wrong|incorrect)\.?$/gm, ""],
  [/~~[^~]*~~|<(s|del)>[^<>]*<\/\1>|<\|\w+\|>|<\/s>|\[END FINAL RESPONSE\]|<(?:end_of_turn|turn\|)>/g, "", "~<["],
  [/\[([^[\]]*)\]\((?:https?:|[/#])[^()\s]*\)/g, "$1", "["],
  [/<br ?\/?>|<\/(?:p|li|div|h\d)>/g, "\n", "<"],
  [/<li>/g, "- ", "<"],
  [/^( *)[*•] +/gm, "$1- ", "*•"],
  [/<\/?(?:answer|response|b|i|u|strong|em|p|code|span|div|ul|ol|h\d|cite|a)(?: [^<>]{0,200})?>|__|^> /gm, "", "_>"],
  [/^#+ (.{1,200}?):?$/gm, "$1:", "#"],
  [/ \* (?<=[\w)\]%] \* )(?=[\d($])/g, " × ", "*"],
  [/[*`]|\$(?:(?<!\d ?\$)(?! ?\(?-?\d)|(?<=\d\$)(?=\S))/g, "", "*`$"],
  [/\$\((\d[\d,.]*)\)/g, "($$$1)", "$"],
  [/_(?<!\w_)([^_\n]{1,200})_(?!\w)/g, "$1", "_"],
  [/&nbsp;/g, " ", "&"],
];

/** Emoji, and spaces other than the plain one. */
export const SYMBOLS: Rewrite[] = [[/\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f|[^\S\n ]/gu, " "]];

export const SPACING: Rewrite[] = [
  [/ {2,}/g, " "],
  [/ (\n|[.,!?](?=\s|$))/g, "$1"],
  [/\n /g, "\n", "\n"],
  [/\n{3,}/g, "\n\n", "\n"],
];

function hasCue(text: string, cues: string | undefined): boolean {
  for (const cue of cues ?? "") if (text.includes(cue)) return true;
  return !cues;
}

export function rewrite(text: string, rewrites: Rewrite[]): string {
  let result = text;
  for (const [pattern, replacement, cues] of rewrites)
    if (hasCue(result, cues)) result = result.replace(pattern, replacement);
  return result;
}
