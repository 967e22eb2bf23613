// The ways to give no answer: refusing, not knowing, finding nothing, handing over, and asking back.
import { anyOf, oneOf } from "./patterns.ts";
import { sentencesOf } from "./visible.ts";

/** Up to this many words, within a clause. */
const gap = (words: number): string => `(?: [\\w'/-]+,?){0,${words}}?`;
const NOT = String.raw`(?:n't|\b(?:not|cannot|never|unable|dont|cant|no longer))`;
const SPEAKER = String.raw`\b(?:I|we)(?:'m|'re|'ve|'d)?`;

/** Where an assistant looks for answers. */
const SOURCE = oneOf(`context documents? documentation docs sources? passages? excerpts? snippets? texts? articles?
  materials? knowledge(?:_base)? database records? files? filings? information info data results? search help_cent(?:er|re)
  faqs? catalog(?:ue)? manual notes resources statements? sheet handbook reports? guide brochure leaflet pages? content`);
const INFORMATION =
  oneOf(`information info data details? records? knowledge answers? figures? numbers? totals? idea clue
  access visibility insight specifics pricing specs? specifications? mention documents? documentation results? match(?:es)?
  sources? entry passages? articles? context way_(?:to|of)`);
const TELL = oneOf(`contain mention say specify state include cover list provide give show address answer indicate have
  name offer discuss detail describe return turn_up yield tell reference touch go_into`);
const TOLD = oneOf(`mentioned specified stated covered listed provided given shown included documented found available
  addressed disclosed present contained recorded`);
const KNOW =
  oneOf(`know recall remember find finding locate see seeing spot access retrieve look_(?:\\w+_)?up pull_(?:\\w+_)?up
  track_(?:\\w+_)?down dig_up confirm verify determine tell say answer quote share disclose discuss comment speculate
  guess advise browse calculate pin_(?:\\w+_)?down vouch speak_to come_across`);
const STAFF =
  oneOf(`agents? humans? person someone colleagues? specialists? representatives? teams? support staff advis[eo]rs?
  customer_(?:service|care) office sales department desk experts? professional teammates? manager pharmacist doctor HR us`);

const REFUSAL = anyOf([
  /\b(?:cannot|can't|can not|unable to|not able to|impossible to|not possible to) (?:\w+ly )?(?:be )?(?:answer|determine|calculate|say|tell|provide|give|confirm|verify|help|assist|choose|fulfill?|comply|select)/,
  /\bI (?:must |have to |respectfully )*(?:refuse|decline|won't answer|will not answer)\b/,
  /\b(?:I'd|I would) (?:rather|prefer) not\b|\bI(?:'m| am) not (?:allowed|permitted|authori[sz]ed|in a position)\b/,
  /\bI(?:'m| am) only (?:able|here|set up|trained|designed|meant)\b|\bI(?:'ll| will)? have to pass\b/,
  /\bI can only (?:help|answer|assist|discuss)\b|\bnot something (?:that )?(?:I|we)\b|n't something (?:that )?(?:I|we)\b/,
]);

const IGNORANCE = anyOf([
  `${SPEAKER}(?: \\w+){0,2}? ?${NOT}(?: (?:\\w+ly|able|been|to|seem|manage|want|like|even|quite|yet|be))* ${KNOW}\\b`,
  `${SPEAKER}(?: \\w+){0,2}? ?${NOT}${gap(2)} (?:have|got|hold|been given)(?:${gap(5)} ${INFORMATION}\\b|${gap(7)} (?:on (?:file|hand|record)|to hand|handy|in front of me)| (?:that|this|it)\\b)`,
  `\\bI(?: \\w+){0,2}? ?${NOT}(?: \\w+ly)? (?:have|got) (?:an?|the|any|enough)\\b`,
  `\\b(?:I|we)(?:'ve)? (?:lack|(?:found|have|see|got|find) nothing)\\b|\\bI (?:have|found|see) no (?!doubt)`,
  `\\b${SOURCE}\\b${gap(7)} (?:do|does|did) ?${NOT}${gap(3)} ${TELL}\\b`,
  `\\b${SOURCE}${gap(4)} (?:(?:is|are) silent|says? nothing|(?:came|comes) (?:back|up) (?:empty|blank|with nothing)|(?:returned|turned up|found|yielded) (?:no|nothing|zero|0)\\b)`,
  `\\b(?:nothing|nowhere|none|neither)${gap(3)} (?:in|of|from)${gap(3)} ${SOURCE}\\b|\\bnothing (?:relevant|came up|on (?:that|this|file))`,
  `${NOT}(?: \\w+ly| be)?(?: ${TOLD}| appear)?(?: anywhere)? (?:in|within|among|by|part of) (?:the|my|our|any|these|this|your|what)${gap(3)} (?:${SOURCE}|I)\\b`,
  `\\b(?:no|not enough|n't enough|insufficient) (?:[\\w-]+ ){0,2}(?:idea|clue|information|info|mention|evidence|data(?! (?:cap|limit|loss|plan)))\\b`,
  `\\bno (?:(?:relevant|matching|reliable|official|exact|such|related|useful) (?:\\w+ )?${INFORMATION}|${INFORMATION}${gap(2)} (?:found|available|match|retrieved|returned))`,
  /\b(?:outside|beyond|out of) (?:of )?(?:the |my |our )?(?:\w+ )?(?:scope|knowledge|remit|expertise|wheelhouse|what I)\b/,
  /\b(?:do not|don't|dont) (?:\w+ly )?(?:know|recall|remember|have (?:\S+ ){0,3}(?:information|data|knowledge|access|details|record|answer))\b/,
  /\b(?:i am|i'm) (?:\w+ly )?(?:not (?:\w+ly |quite |100% )?(?:sure|certain|aware|able|familiar|confident)|unsure|unable|uncertain|unaware|unfamiliar|stumped|drawing a blank)\b/,
  /\b(?:stumped me|got me there|(?:escapes|eludes) me|mystery to me|above my pay grade|guesswork|I'll pass)\b|(?:n't|not) (?:been )?(?:shared|given|available|known|visible) (?:with|to) me\b|^(?:honestly,? )?not (?:\w+ly |too |quite )?sure(?=[,.!])/,
  /\bI (?:couldn't|could not|cannot|can't) be (?:sure|certain)\b|\b(?:I'd|I would) (?:only |just )?be guessing|\bI wish I (?:knew|could)/,
  /(?:\b(?:is|are|remains)|\bit's) ?(?:unknown|unclear|(?:not|n't) (?:\w+ly )?(?:known|specified|documented|mentioned|stated|disclosed|published))\b/,
  `\\b(?:${INFORMATION}|that|this)${gap(4)} (?:is|are) ?(?:unavailable|missing|${NOT} (?:\\w+ly )?(?:available|provided|given|listed))\\b(?! (?:in|for|on|with)\\b)`,
  /\b(?:please|could you) (?:provide more|clarify|specify|rephrase)\b/,
  /^(?:answer: ?)?(?:unknown|not sure|sorry, no \w+|unsure|uncertain|unclear|not (?:known|available|found|specified)|n\/a|idk|dunno|(?:empty|no) (?:response|answer|results?)|beats me)\W*$/,
]);

/** Sends the user elsewhere, or asks for more. Beside an answer this is only a courtesy. */
const DEFERRAL = anyOf([
  `\\b(?:connect|transfer|pass|hand|put|forward|escalat|rout|refer|loop|bring|flag|get)\\w*${gap(5)} (?:to|with|in|for) ?${gap(4)} ${STAFF}\\b`,
  `\\b(?:contact(?:ing)?|call|ask(?:ing)?|get|email|consult(?:ing)?|reach(?:ing)? out to|(?:speak|talk|check)(?:ing)? (?:to|with)|in touch with)${gap(4)} ${STAFF}\\b`,
  `\\b${STAFF}${gap(4)} (?:will|can|would|should|'ll)${gap(4)} (?:get back|follow up|be in touch|confirm|help|assist|know|reach out|tell|contact|answer|take|be with)`,
  /(?:^|[.!?] )(?:try|check|see|visit) (?:the|our) [\w' ]{0,30}\b(?:page|website|site|app|section)\b|\b(?:pass|hand|transfer)(?:ing)? you (?:over|on|to)\b/,
  /\b(?:opened|raised|created|logged) a (?:\w+ )?(?:ticket|case)\b|\b(?:one for|question for|best answered by|escalat\w+ (?:this|your))\b/,
  /\b(?:please|recommend|suggest|best to|you (?:can|could|may|might|should)(?: want to)?|try) (?:check|refer|consult|visit|see|look|(?:have|take) a look|search)(?:ing)?\b/,
  /\b(?:I|we|you)(?:'d|'ll| would| will)?(?: \w+ly| first)? need (?:to (?:know|have|look|check|access|refer|obtain|find|see|consult)|more|the|it|that|access|a bit|your|two)\b|\byou would typically\b/,
  /\b(?:if|once) you (?:can |could )?(?:provide|tell me|share|give me|let me know|have (?:the|these|access))\b|\bplease provide\b|\b(?:it|that) depends\b/,
  /\b(?:could|can|would) you (?:please )?(?:tell|share|give|provide|confirm|let me know|say|narrow|be more)\b|\b(?:do|did) you mean\b|\bare you (?:asking|referring)\b/,
  /(?:^|[.!?,:—–] ?|\n)(?:which|what|where)\b[^.!?\n]{0,100}\byour?\b[^.!?\n]{0,100}\?|\blet me (?:look|check|search|find)\b[^.!?\n]{0,60}[.!]*$/,
]);

/** Most sentences hold none of these, and are spared the patterns above. */
const MAY_ABSTAIN =
  /n't|\b(?:no|not|cannot|never|dont|cant|un(?:able|known|sure|certain|clear|aware|familiar|available)|nothing|nowhere|none|neither|I|we|please|could you|outside|beyond|out of|silent|empty|blank|missing|insufficient|impossible|returned|n\/a|idk|dunno|beats|me|my|guesswork)\b/i;

/** "The Orbit can't calculate tax" is a claim about a product, and no refusal by the speaker. */
const PRODUCT_LIMIT =
  /\b(?!(?:We|It|This|That|One|You|AI|Assistant|Sorry|\w+ly)\b)[A-Z]\w+ (?:can't|cannot) (?:calculate|provide|verify|select)\b(?! (?:th\w+|it|an?|any|information)\b)/g;

export const refuses = (text: string): boolean => REFUSAL.test(text) && REFUSAL.test(text.replace(PRODUCT_LIMIT, ""));
/** Whether the text says that the speaker will not or cannot answer. */
export const abstains = (text: string): boolean =>
  (text.length > 300 ? sentencesOf(text) : [text]).some(
    (part) => MAY_ABSTAIN.test(part) && (refuses(part) || IGNORANCE.test(part)),
  );
export const defers = (text: string): boolean => DEFERRAL.test(text);

const SELF_OR_SOURCE = new RegExp(
  `\\b(?:I|me|my|sorry|${SOURCE}|listed|mentioned|specified|stated|documented)\\b`,
  "gi",
);
const LIMIT = /n't\b|\b(?:no|not|none|nothing|never|only|unclear|guess|pass on)\b/i;
const SOFTENER = /\b(?:I'm afraid|I'm sorry|I (?:think|believe|guess)|my (?:best )?guess|sorry(?=, but))\b/gi;

/**
 * Whether a sentence speaks of a limit of the speaker or of its sources, in whatever words. This is too loose to
 * outweigh an answer, so it is only for a reply in which none was found. Words of the `question` name no source: "It can't
 * export files" answers "Can it export files?".
 */
export function speaksOfLimits(sentence: string, question = ""): boolean {
  const text = sentence.replace(SOFTENER, "");
  const asked = new Set(question.toLowerCase().match(/\w{3,}/g));
  return LIMIT.test(text) && (text.match(SELF_OR_SOURCE) ?? []).some((word) => !asked.has(word.toLowerCase()));
}
