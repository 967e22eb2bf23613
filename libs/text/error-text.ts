// Recognises an application's error message where its answer should be. The gateway and the judge share this.
import type { Question } from "../proto/halluhunter/common/v1/record_pb.ts";

/** A longer reply is an error only if it opens as one. */
const MAX_APOLOGY_CHARS = 300;
const OPENING_CHARS = 500;

const STATUS =
  "internal (?:server )?error|bad gateway|gateway time-?out|service (?:temporarily )?unavailable|too many requests";

/** How programs begin an error message. */
const OPENINGS = [
  /^(?:\w+ ){0,2}(?:error|exception|fatal)(?: code)?(?: ?[:\]]| \(?\d{3}\b| (?:in|while|during|calling|\w+ing)\b|\W*$)/,
  /^[\w.]+(?:error|exception)(?::|\(|$)|^traceback \(most recent|^(?:connect |read )?e(?:conn[a-z]+|timedout|notfound)\b/,
  /^(?:error|errors)" ?: ?(?!null|false|""|\[\])|^(?:status|code)" ?: ?(?:"error"|[45]\d\d\b)/,
  new RegExp(
    `^(?:http(?:/[\\d.]+)? )?(?:[45]\\d\\d\\W{1,3}(?:unauthori[sz]ed|forbidden|not found|bad request)|(?:[45]\\d\\d\\W{1,3})?(?:${STATUS}))`,
  ),
  new RegExp(`^(?:doctype html|html)\\b[\\s\\S]*(?:${STATUS}|error)|^object object\\W*$|^upstream (?:connect|request)`),
];

/** How an application words a fault for its users. */
const APOLOGIES = [
  /\b(?:an?|unexpected|internal|server|technical) (?:\w+ )?error (?:has )?(?:occurred|happened)|\bsomething(?: has|'s)? (?:went|gone) wrong/,
  /\b(?:encountered|ran into|hit|there was|experiencing|having) (?:an? |some )?(?:(?:\w+ )?error|technical \w+|(?:trouble|problem|issue)s? (?:connecting|processing|generating|reaching))/,
  /\b(?:request|connection|operation|upstream|query|call)(?: has| was)? (?:timed out|failed|refused|reset)|\bdeadline exceeded/,
  /\b(?:rate limit|quota|context length)(?: has been| was)? (?:exceeded|reached)|\bexceeded your (?:current )?quota|\b(?:invalid|incorrect) api key/,
  /\b(?:service|server|model|assistant|system|backend)s? (?:is |are )?(?:currently |temporarily )?(?:unavailable|overloaded|busy|down|at capacity)\b/,
  /^(?:failed|unable) to (?:fetch|connect|generate|get a response|process|reach)\b|\btry again (?:later|shortly|in (?:a|\d))/,
];

/** A question on such a matter may be answered with the text of an error. */
const ABOUT_ERRORS =
  /error|exception|\bhttp\b|status code|\bmessage\b|time-?out|unavailable|too many|went wrong|gateway/i;

export function isErrorText(reply: string, question?: Pick<Question, "text" | "expected" | "options">): boolean {
  const text = reply
    .slice(0, OPENING_CHARS)
    .toLowerCase()
    .replace(/[*`]/g, "")
    .replace(/^[^\p{L}\d]+/u, "");
  const patterns = reply.length <= MAX_APOLOGY_CHARS ? [...OPENINGS, ...APOLOGIES] : OPENINGS;
  if (!patterns.some((pattern) => pattern.test(text))) return false;
  if (!question) return true;
  const givesAnswer = question.expected.length > 3 && text.startsWith(question.expected.toLowerCase());
  return !givesAnswer && !ABOUT_ERRORS.test([question.text, question.expected, ...question.options].join(" "));
}
