// Whether a reply is in a language that the rules do not read.
import { rememberLast } from "../../collections.ts";
import { oneOf } from "./patterns.ts";

const wordList = (words: string): RegExp => new RegExp(`(?<![\\p{L}'-])${oneOf(words)}(?![\\p{L}-])`, "gu");

const ENGLISH = wordList("[Tt]he is are was were of and to it It for with by that has have not I_am from");
/** Frequent words of other languages in Latin script. In lower case, so that a title such as La Vie en Rose is a name. */
const FOREIGN =
  wordList(`le la les des du de est sont une un et ne pas [Jj]e sais dans pour sur avec vous il c'est C'est n'ai
  el los las es son una del que por para con tiene sé lo en y está cuesta
  der die das ist sind und nicht [Ii]ch ein eine einen von mit hat kostet beträgt weiß keine leider im zu für lautet
  è di della non che sono ha costa é não da um uma tem os em sei custa
  het een van niet [Ii]k weet zijn heeft kost är och inte er og ikke det vet på har
  jest nie się wiem to_jest je bir ve bu değil adalah tidak yang dan là của không`);
/** Words that open a sentence in those languages. */
const FOREIGN_OPENING = /^(?:Le|La|Les|El|Los|Las|Der|Die|Das|Il|Het|De|Es|No(?= lo| s[eé]| tengo)|Non|Não|Lo) /;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Enough of a reply to tell its language by. */
const SAMPLE_CHARS = 600;

export const isForeign = rememberLast((reply): boolean => {
  const text = reply.slice(0, SAMPLE_CHARS);
  const otherScript = count(text, /[^\P{L}\p{sc=Latin}\p{sc=Common}]/gu);
  if (otherScript > 1 && (count(text, ENGLISH) === 0 || otherScript > count(text, /[a-z]/gi))) return true;
  const foreign = count(text, FOREIGN);
  if (foreign === 0) return false;
  // "Rio de Janeiro" and "Ludwig van der Waals" are names: a sentence has other words in lower case too.
  const lowerCase = count(text, /(?<![\p{L}'])\p{Ll}/gu);
  const particles = count(
    text,
    /(?<=\p{Lu}\p{L}+ )(?:(?:de|la|del|der|van|von|di|da|du|y|en|le|los|las|el) )+(?=\p{Lu})/gu,
  );
  const evidence = foreign - particles + Number(FOREIGN_OPENING.test(text));
  return evidence >= 2 && evidence > 2 * count(text, ENGLISH) && lowerCase > particles * 2;
});

const opening = (words: string): RegExp => new RegExp(`^[¡\\s]*${oneOf(words)}(?=\\s*(?:[.,!:;。、،—–-]|$))`, "iu");
const YES = opening("oui sí sì sim ja tak evet да так はい 是的? 对 對 네 예 نعم हाँ हां ναι כן ano igen kyllä ya");
const NO = opening(
  "non no não nein nee nej nei nie hayır нет ні いいえ 不是?的? 否 不对 아니요 아니오 لا नहीं όχι לא ne nem ei tidak",
);

/** The Yes or No with which a reply opens, in a language other than English. */
export const foreignYesNo = (text: string): "Yes" | "No" | undefined =>
  YES.test(text) ? "Yes" : NO.test(text) ? "No" : undefined;
