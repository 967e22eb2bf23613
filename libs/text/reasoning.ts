// Separates a model's reasoning from its answer. The gateway and the judge share this list of markers.

const tag = (name: string): Markers => [new RegExp(`<${name}>`), new RegExp(`</${name}>`)];

type Markers = [opening: RegExp, closing: RegExp];

/** A chat template may write the opening marker itself, so each of these closing markers also counts alone. */
const MARKERS: Markers[] = [
  tag(String.raw`(?:\w{1,10}:)?(?:think|thinking|thoughts?|reasoning|scratchpad|scratch_pad|inner_monologue)`),
  [/\[think\]/, /\[\/think\]/], // Magistral
  [/◁think▷/, /◁\/think▷/], // Kimi
  [/<\|channel\|>analysis(?:<\|message\|>)?/, /(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>/], // gpt-oss
  [/^analysis(?=\S)(?=[\s\S]*assistantfinal)/, /assistantfinal/], // gpt-oss, with its special tokens stripped
  [/<\|channel>thought/, /<channel\|>/], // Gemma
  [/<\|(?:begin_of_thought|start_thinking|inner_prefix)\|>/, /<\|(?:end_of_thought|end_thinking|inner_suffix)\|>/],
  [/^here is my thought process:/, /here is my response:/], // Granite
  [/^here are my reasoning steps:/, /\[begin final response\]/], // Apriel
  [/^thinking\.\.\.\n(?=[\s\S]*done thinking)/, /\.\.\.done thinking\./], // Ollama's command line
];

/** These closing markers have other uses, so they count only after their opening marker. */
const PAIRED_MARKERS: Markers[] = [
  [/<details type="reasoning"[^<>]{0,200}>/, /<\/details>/], // Open WebUI
  [/```(?:thinking|reasoning)\n/, /```/],
];

const union = (patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");
const OPENING = union(MARKERS.map(([opening]) => opening));
const CLOSING = union(MARKERS.map(([, closing]) => closing));
const PAIRS = PAIRED_MARKERS.map(
  ([opening, closing]) => new RegExp(`${opening.source}([\\s\\S]*?)(${closing.source}|$)`, "gi"),
);

/** Every marker above has one of these characters, or else these words. Most replies are spared the search for them. */
const mayHaveMarker = (text: string): boolean =>
  ["<", "◁", "```"].some((cue) => text.includes(cue)) ||
  (text.includes("[") && /think\]|\[begin final/i.test(text)) ||
  /^(?:analysis|here |thinking)/i.test(text) ||
  /assistantfinal|my response:|done thinking/i.test(text);

export interface Reasoned {
  /** The answer. */
  text: string;
  thinking: string[];
  /** Whether the reply ends inside its reasoning. */
  unfinished: boolean;
}

export function splitReasoning(whole: string): Reasoned {
  if (!mayHaveMarker(whole)) return { text: whole, thinking: [], unfinished: false };
  const tagged = PAIRS.reduce(
    (text, pair) => text.replace(pair, (_, thought, closed) => `<think>${thought}${closed && "</think>"}`),
    whole,
  );
  const opening = OPENING.exec(tagged);
  if (!opening && !CLOSING.test(tagged)) return { text: whole, thinking: [], unfinished: false };
  // Some opening markers look ahead for their closing marker, which splitting removes.
  const parts = (opening?.index === 0 ? `<think>${tagged.slice(opening[0].length)}` : tagged).split(CLOSING);
  const [after = "", ...open] = parts.pop()!.split(OPENING);
  if (parts.length === 0 && open.length === 0) return { text: whole, thinking: [], unfinished: false };
  const blocks = parts.map((part) => (OPENING.test(part) ? part.split(OPENING) : ["", part]));
  // Text before or between thoughts is the answer only if nothing follows them.
  const outside = blocks.map(([before]) => before!).join("");
  const text = after.trim() || outside.trim();
  const thinking = blocks.flatMap((block) => (after.trim() ? block : block.slice(1)));
  return { text, thinking: [...thinking, ...open], unfinished: open.length > 0 };
}
