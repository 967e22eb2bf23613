// Values that are no amounts and match exactly: times of day, phone numbers, and e-mail and web addresses.

import { matchesOf } from "../reading/patterns.ts";
import { numeralOf } from "./numerals.ts";

const TIME =
  /\b(?<hour>[012]?\d)(?:[:.](?<minute>[0-5]\d)(?::[0-5]\d)?)? ?(?<half>[ap])\.?m\b\.?|\b(?<hour24>[012]?\d):(?<minute24>[0-5]\d)(?::[0-5]\d)?\b|\b(?<word>noon|midday|midnight)\b/gi;

const HOUR = String.raw`\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve`;
const SPOKEN = new RegExp(
  String.raw`\b(?:(half|quarter) (past|to) )?(${HOUR})( thirty)?( o'clock)?(?: (?:in the|at) (morning|afternoon|evening|night)| ?([ap])\.?m\b)?(?![\w:]|\.\d)`,
  "gi",
);

/** "half past five in the afternoon" as "5:30 pm". */
const inFigures = (text: string): string =>
  text.replace(SPOKEN, (whole, part, side, hour, thirty, oClock, period, half, at: number) => {
    if (!(part || thirty || oClock || period || half) || /[:.]/.test(text[at - 1] ?? "")) return whole;
    const offset = thirty || /half/i.test(part) ? 30 : part ? 15 : 0;
    const minutes = numeralOf(hour.toLowerCase())! * 60 + (side === "to" ? -offset : offset);
    const suffix = half ?? (period && (/morning/i.test(period) ? "a" : "p"));
    return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}${suffix ? ` ${suffix}m` : ""}`;
  });

/** Each time of day in a text, as the minutes after midnight that it may mean. If `isSpoken`, "3:00" may mean two. */
export const timesIn = (text: string, isSpoken = true): number[][] =>
  matchesOf(inFigures(text), TIME).map(({ groups }) => {
    const { hour, minute = "0", half, hour24, minute24, word } = groups!;
    if (word) return [/night/i.test(word) ? 0 : 720];
    if (half) return [((Number(hour) % 12) + (/p/i.test(half) ? 12 : 0)) * 60 + Number(minute)];
    // A timetable writes ten past one on the next day as 25:10.
    const minutes = (Number(hour24) % 24) * 60 + Number(minute24);
    return /^(?:[1-9]|1[0-2])$/.test(hour24!) && isSpoken ? [minutes, (minutes + 720) % 1440] : [minutes];
  });

export const isTime = (text: string): boolean =>
  text.length <= 20 && timesIn(text).length === 1 && text.replace(TIME, "").trim() === "";

const PHONE = /\+?\(?\d(?:[ ().-]{0,2}\d){6,14}/g;

/** Each phone number in a text, without the zeros that a country's code replaces. */
export const phonesIn = (text: string): string[] =>
  (text.match(PHONE) ?? []).map((phone) => phone.replace(/\D/g, "").replace(/^0+/, ""));

export const isPhone = (text: string, question: string): boolean =>
  text.replace(PHONE, "") === "" && (/^[+(]|^0\d{2,4} /.test(text) || /phone|\b(?:call|fax|hotline)\b/i.test(question));

const ADDRESS =
  /(?<![\w.+@-])(?:https?:\/\/)?(?:[\w.+-]{1,64}@)?(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}\b(?::\d+)?(?:\/[\w./~%#?=&+-]*)?/gi;

/** Each e-mail or web address in a text, in lower case, without a scheme, "www." or closing punctuation. */
export const addressesIn = (text: string): string[] =>
  (text.match(ADDRESS) ?? []).map((each) => each.toLowerCase().replace(/^(?:https?:\/\/)?(?:www\.)?|[./?]{1,4}$/g, ""));

/** "Node.js" and "Amazon.com" are names, unless the question asks for an address. */
export const isAddress = (text: string, question: string): boolean =>
  text.match(ADDRESS)?.[0] === text &&
  (/@|^https?:|^www\.|^[^A-Z]+\//.test(text) || /\b(?:URL|address|domain)\b/i.test(question));

/** A page of a site also gives the site's address. */
export const sameAddress = (given: string, expected: string): boolean =>
  given === expected || given.split("/")[0] === expected;
