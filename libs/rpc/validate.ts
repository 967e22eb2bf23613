import { PROJECT_PATTERN } from "../domain/project.ts";
import { invalid, quote } from "../errors.ts";

export const MAX_BATCH = 2000;

const DEFAULT_PAGE = 100;
const MAX_PAGE = 1000;

export function inRange(field: string, value: number, min: number, max: number): number {
  if (!(value >= min && value <= max)) throw invalid(`${field} must be from ${min} to ${max}, not ${value}.`);
  return value;
}

export function checkBatch(field: string, items: readonly unknown[]): void {
  if (items.length > MAX_BATCH) {
    throw invalid(`${field} has ${items.length} items. Send at most ${MAX_BATCH} in one request.`);
  }
}

export function oneOf<T extends string>(field: string, value: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => candidate === value);
  if (choice === undefined) throw invalid(`${field} must be one of ${choices.join(", ")}, not ${quote(value)}.`);
  return choice;
}

const NAME = new RegExp(`^(${PROJECT_PATTERN}:)?[\\p{L}\\p{N}][\\p{L}\\p{N}._-]{0,99}$`, "u");

/** Names of hunts and graphs are used in paths, keys and addresses. A stored one may begin with its project. */
export const isName = (name: string): boolean => NAME.test(name);

export function checkName(field: string, name: string): string {
  if (!isName(name)) {
    throw invalid(`${field} ${quote(name)} must be 1 to 100 letters, digits, ".", "_" or "-", the first no symbol.`);
  }
  return name;
}

export const pageSize = (asked: number): number => Math.min(asked || DEFAULT_PAGE, MAX_PAGE);

export const badPageToken = (): Error => invalid("page_token must be the next_page_token of an earlier page.");

/** One page of a short list that is sorted by name. */
export function pageByName<T extends { name: string }>(
  items: readonly T[],
  request: { pageSize: number; pageToken: string },
): { page: T[]; nextPageToken: string } {
  const rest = items.filter((item) => item.name > request.pageToken);
  const page = rest.slice(0, pageSize(request.pageSize));
  return { page, nextPageToken: page.length < rest.length ? page.at(-1)!.name : "" };
}
