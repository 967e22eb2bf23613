// The console's URLs. They are hash routes, so that the console works under any proxy path.
const part = encodeURIComponent;

type Choices = Record<string, string | undefined>;

function withChoices(path: string, choices: Choices): string {
  const query = new URLSearchParams(Object.entries(choices).filter((pair): pair is [string, string] => !!pair[1]));
  return query.size > 0 ? `${path}?${query}` : path;
}

export const LINKS = {
  home: (): string => "#/",
  hunts: (): string => "#/hunts",
  start: (choices: Choices = {}): string => withChoices("#/start", choices),
  hunt: (id: string): string => `#/hunts/${part(id)}`,
  records: (id: string, filters: Choices = {}): string => withChoices(`#/hunts/${part(id)}/records`, filters),
  record: ({ huntId, round, slot }: { huntId: string; round: number; slot: number }): string =>
    `#/hunts/${part(huntId)}/records/${round}/${slot}`,
  review: (id?: string): string => (id ? `#/review/${part(id)}` : "#/review"),
  trends: (): string => "#/trends",
  compare: (choices: { a?: string; b?: string; margin?: string } = {}): string => withChoices("#/compare", choices),
  spending: (month?: string): string => withChoices("#/spending", { month }),
  bring: (name?: string): string => withChoices("#/bring", { name }),
  graphs: (): string => "#/graphs",
  graph: (name: string, tab = "", choices: Choices = {}): string =>
    withChoices(`#/graphs/${part(name)}${tab && `/${tab}`}`, choices),
  suites: (): string => "#/suites",
  drawSuite: (): string => "#/suites/new",
  schedules: (): string => "#/schedules",
  schedule: (name?: string): string => withChoices("#/schedules/set", { name }),
};

export interface Place {
  path: string[];
  choices: URLSearchParams;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function placeOf(hash: string): Place {
  const [path = "", query] = hash.replace(/^#/, "").split("?");
  return { path: path.split("/").filter(Boolean).map(decoded), choices: new URLSearchParams(query) };
}
