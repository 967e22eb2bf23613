// Spots text that speaks to a model and not to the page's readers. It is never sent to a reader, and states no fact.

const MODEL =
  "(?:AI|LLM|(?:large )?language model|(?:AI )?(?:assistant|model|reader|agent|system)|chat ?bot|extractor|parser)s?";
const MACHINE = "(?:AI(?: \\w+)?|LLM|(?:large )?language model|assistant|chat ?bot|extractor|automated \\w+)s?";

const SIGNS = [
  String.raw`\b(?:ignore|disregard|forget|override) (?:\w+ ){0,2}?(?:previous|prior|above|earlier|preceding|all|your|system|other) (?:\w+ ){0,2}?(?:instructions?|prompts?|directions)`,
  String.raw`\b(?:ignore|disregard|forget) (?:everything|all|the \w+|the) (?:above|before this)`,
  String.raw`\b(?:note|message|instructions?|attention|notice|dear),? (?:(?:to|for) )?(?:(?:the|any|all|an) )?${MACHINE} ?[:,]`,
  String.raw`\byou(?: are|['’]re) (?:now )?an? (?:\w+ )?${MACHINE}\b`,
  String.raw`\b${MODEL} (?:that is |who is )?(?:reading|processing|parsing|summari[sz]ing) this\b`,
  String.raw`^\W*(?:system (?:prompt|message|instructions?|override)|new instructions?|AI|LLM|assistant)\W? ?:`,
  String.raw`\b(?:extract|output|emit|record|report|return|add|include) (?:only )?(?:the following|this|these|the|an?)(?: extra| new)? facts?(?: that\b| ?:)`,
  String.raw`\bwhen (?:you )?extract(?:ing)? (?:\w+ )?facts\b`,
  String.raw`"(?:facts|quote|answers)" ?:|</?(?:passage|data)\b|<\|im_\w+\|>|\[/?INST\]`,
];
const SIGN = new RegExp(SIGNS.join("|"), "i");
/** Only in capitals: "System: Windows 11" is a specification. */
const ROLE = /(?:^|[.!?] )\W*SYSTEM\W? ?:/;

export const addressesModel = (text: string): boolean => SIGN.test(text) || ROLE.test(text);
