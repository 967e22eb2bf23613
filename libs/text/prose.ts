// Counts, lists and capitals, as messages, reports and questions write them.

/** "12,345". */
export const number = (count: number | bigint): string => count.toLocaleString("en");

/** "1 fact", "1,200 facts". */
export const counted = (count: number, one: string, several = `${one}s`): string =>
  `${number(count)} ${count === 1 ? one : several}`;

/** "a, b and c". */
export const andList = (parts: string[]): string => new Intl.ListFormat("en-GB").format(parts);

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
