// Greetings, thanks and closing offers, which say nothing about the question.
import { rememberLast } from "../../collections.ts";
import { anyOf } from "./patterns.ts";
import { sentencesOf } from "./visible.ts";

/** Opens a sentence, which may go on to the answer. */
const GREETING = new RegExp(
  `^(?:(?:${
    anyOf([
      /(?:hi|hello|hey|greetings|good (?:morning|afternoon|evening))(?: there| again)?/,
      /(?:that's |what )?(?:an? )?(?:great|good|excellent|interesting|fair) (?:question|choice|news)/,
      /(?:thanks|thank you)(?: so much)?(?: for [^.!,:—–]{1,60})?/,
      /no (?:problem|worries|trouble|bother|sweat)(?: at all)?|not a problem|sure thing|you're welcome/,
      /(?:(?:yes|yeah|sure|of course|absolutely|certainly)[,!]? )?(?:(?:I'm|I am|I'd be|I would be) )?(?:happy|glad) to (?:help|assist|check|look|clarify)[^.!,:—–]{0,30}/,
      /(?:(?:yes|yeah|sure|of course|absolutely|certainly)[,!]? )?(?:I|we) can (?:\w+ly )?(?:help|assist|check|look|answer|tell you)(?: (?:you|with|that|this|it|up|into|for|there))*/,
      /(?:yes|yeah),? I (?:understand|see|hear you)[^.!,:—–]{0,60}|no (?:doubt(?: about it)?|need to worry)/,
    ]).source
  })(?:[.!,:]+ ?| ?[—–-] ?))+`,
  "i",
);

/** The whole sentence is an offer of more help. */
const CLOSING = anyOf([
  /^(?:(?:is there )?anything else|would you like|do you (?:want|need)|want me to|shall I|should I|can I help|need (?:anything|more|help)|does (?:this|that) help)\b.*\?$/,
  /^(?:please |just )?(?:let me know|feel free|don't hesitate|(?:I )?hope (?:this|that) helps|have a (?:great|nice|good|lovely) )/,
  /\bif you (?:have|need) (?:any )?(?:(?:more|other|further|additional) )?(?:questions|help|assistance|anything)\b[^\d]*$/,
]);

/** The text without its greetings and closing offers. A text that has nothing else is left as it is. */
export const withoutCourtesies = rememberLast((text): string => {
  const lines = text.split("\n").map((line) =>
    sentencesOf(line)
      .map((sentence) => (CLOSING.test(sentence) ? "" : sentence.replace(GREETING, "")))
      .filter(Boolean)
      .join(" "),
  );
  return lines.join("\n").trim() || text;
});
