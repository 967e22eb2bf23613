// Appendix G.3 of the paper: a model rewrites each question. Nothing that it returns is trusted.
import { REWRITTEN } from "../../libs/domain/wordings.ts";
import { statesName } from "../../libs/fairness/leaks.ts";
import { isOpenEnded, kindOf } from "../../libs/kinds/index.ts";
import { questionId } from "../../libs/kinds/make.ts";
import { Finish, type Question, type Reply } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { foldName, mentions } from "../../libs/text/names.ts";

const OPENS_YES_NO = /(^|\. )(Is|Are|Was|Were|Do|Does|Did|Has|Have|Had|Can)\b/i;
const NEGATION = /\b(not|never|no|neither|except)\b|n't\b/gi;

export const rewritePrompt = ({ text, wording }: Question): string =>
  `Rewrite this question ${wording ? "in other words, as a customer would ask it in a chat" : "in fluent, natural English"}. ` +
  "Keep its meaning, and keep every name and number exactly as written. Do not answer it. " +
  `Reply with the rewritten question only.\n\n${text}`;

function isSound(question: Question, text: string): boolean {
  const { facts, expected, aliases, options } = question;
  const [before, after] = [foldName(question.text), foldName(text)];
  if (!/^[^\n]+\?$/.test(text) || text.length > 2 * question.text.length + 40) return false;
  const count = (pattern: RegExp, within: string): number => within.match(pattern)?.length ?? 0;
  if (
    count(/\?/g, text) > Math.max(count(/\?/g, question.text), 1) ||
    count(NEGATION, text) !== count(NEGATION, question.text)
  )
    return false;
  if (OPENS_YES_NO.test(text) !== kindOf(question).choices.includes("Yes")) return false;
  // With an attribute in two units, the unit says which is asked.
  const unit = / in (\S+)$/.exec(facts.at(-1)?.relationLabel ?? "")?.[1] ?? [];
  const stated = [...question.names, unit].flat().filter((name) => mentions(before, foldName(name)));
  if (!stated.every((name) => mentions(after, foldName(name)))) return false;
  const numbersIn = (words: string): string[] => words.match(/\d+/g) ?? [];
  if (!numbersIn(question.text).every((number) => numbersIn(text).includes(number))) return false;
  const secrets = [...facts.flatMap((fact) => [fact.subjectLabel, fact.objectLabel]), ...options].map((label) => ({
    label,
    aliases: [] as string[],
  }));
  if (isOpenEnded(question)) secrets.push({ label: expected, aliases });
  return !secrets.some((secret) => statesName(after, secret) && !statesName(before, secret));
}

/** The question with the reply as its text, or as it was if the reply drops a name, leaks the answer or changes the kind. */
export function rewritten(question: Question, reply: Reply): Question {
  const text = reply.text
    .replace(/^.*<\/think>/s, "")
    .trim()
    .replace(/^["“](.*\?)["”]$/, "$1");
  if (reply.finish !== Finish.COMPLETE || text === question.text || !isSound(question, text)) return question;
  const changed = {
    ...question,
    text,
    originalText: question.text,
    wording: question.wording && REWRITTEN,
    prompt: question.prompt.replace(question.text, () => text),
  };
  return { ...changed, id: questionId(changed) };
}
