// Which of the entities that the graph found in a reply the reply really names.
import type { Name } from "../../libs/english/names/name.ts";
import type { Said } from "../../libs/english/names/said.ts";
import { has } from "../../libs/english/names/spelling.ts";
import { isCommonWord, isNationality, isPlace } from "../../libs/english/names/vocabulary.ts";
import { contentOf, runsOf, textOf, type Word, wordsOf } from "../../libs/english/names/words.ts";
import { type AnswerTruth, Standing } from "../../libs/proto/halluhunter/kg/v1/answer_pb.ts";

/** How many replies go to kg in one call, and the most of one reply that it accepts. */
export const LOOK_UPS_PER_CALL = 500;
export const MAX_LOOK_UP_CHARS = 2000;

export interface Named {
  label: string;
  standing: Standing;
  /** The reply's words that name it. */
  words: Word[];
}

export function namedIn(said: Said, { mentions }: AnswerTruth, answers: Name[]): Named[] {
  const own = new Set(said.own);
  const taken = new Set<Word>();
  return mentions.flatMap(({ name, label, standing }) => {
    const words = runsOf(said.words, wordsOf(name))
      .map((run) => said.words.slice(...run))
      .find((run) => !taken.has(run[0]!));
    for (const word of words ?? []) taken.add(word);
    if (!words?.some((word) => own.has(word))) return [];
    const content = contentOf(words);
    const whole = said.own.every((word) => words.includes(word));
    // A large graph has a film or a town for nearly every word.
    const written =
      content.every(({ capital }) => capital) && (words.length > 1 || words[0]!.after !== "\n" || !isCommonWord(name));
    const lowerLabel = label === label.toLowerCase() && name.length > 3 && standing !== Standing.OTHER;
    if (!whole && !written && !lowerLabel) return [];
    // "Bush" is an alias of one Bush, and as fair a name for the other.
    const isAlias = textOf(wordsOf(label)) !== textOf(words);
    const partOfAnswer = answers.some((answer) =>
      content.every(({ text }) => answer.words.some((word) => word.text === text)),
    );
    const accepted = answers.some((answer) => textOf(answer.words) === textOf(words));
    // American Jews are Jews, though the graph may not say so. American Samoa is not Samoa.
    const narrows =
      isNationality(words[0]!.text) &&
      !isPlace(name) &&
      answers.some(({ keys }) => keys.every((key) => has(words.slice(1), key)));
    const mayBeAnswer = (isAlias && partOfAnswer) || accepted || narrows;
    return standing === Standing.RIVAL && mayBeAnswer ? [] : [{ label, standing, words }];
  });
}
