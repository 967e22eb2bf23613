// Values that are written in digits but are no amounts: times of day and phone numbers.

const TIME =
  /\b(?<hour>[012]?\d)(?:[:.](?<minute>[0-5]\d))? ?(?<half>[ap])\.?m\b\.?|\b(?<hour24>[012]?\d):(?<minute24>[0-5]\d)\b|\b(?<word>noon|midday|midnight)\b/gi;

/** Each time of day in a text, as the minutes after midnight that it may mean. "3:00" may mean two. */
export const timesIn = (text: string): number[][] =>
  [...text.matchAll(TIME)].map(({ groups }) => {
    const { hour, minute = "0", half, hour24, minute24, word } = groups!;
    if (word) return [/night/i.test(word) ? 0 : 720];
    if (half) return [((Number(hour) % 12) + (/p/i.test(half) ? 12 : 0)) * 60 + Number(minute)];
    const minutes = Number(hour24) * 60 + Number(minute24);
    return hour24!.length === 1 ? [minutes, minutes + 720] : [minutes];
  });

export const isTime = (text: string): boolean => timesIn(text).length === 1 && text.replace(TIME, "").trim() === "";

const PHONE = /\+?\(?\d(?:[ ().-]{0,2}\d){6,14}/g;

/** Each phone number in a text, without the zeros that a country's code replaces. */
export const phonesIn = (text: string): string[] =>
  (text.match(PHONE) ?? []).map((phone) => phone.replace(/\D/g, "").replace(/^0+/, ""));

export const isPhone = (text: string, question: string): boolean =>
  text.replace(PHONE, "") === "" && (/^[+(]|^0\d{2,4} /.test(text) || /phone|\b(?:call|fax|hotline)\b/i.test(question));
