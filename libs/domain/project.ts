// Projects. What a project owns is stored under its own name with the project's in front, as in "support:catalogue".
// Names in the project "default" have nothing in front. The front door adds and removes the prefix, so callers never
// see it, and the services need only keep their lists to one project.

export const DEFAULT_PROJECT = "default";

export const PROJECT_PATTERN = "[a-z\\d][a-z\\d._-]{0,39}";
export const PROJECT_RULE = 'must be 1 to 40 lower-case letters, digits, ".", "_" or "-", the first no symbol';
const PROJECT = new RegExp(`^${PROJECT_PATTERN}$`);

export const isProject = (name: string): boolean => PROJECT.test(name);

export const prefixOf = (project: string = DEFAULT_PROJECT): string =>
  project === DEFAULT_PROJECT ? "" : `${project}:`;

export const projectOf = (name: string): string =>
  name.includes(":") ? name.slice(0, name.indexOf(":")) : DEFAULT_PROJECT;

/** A call with no project comes from inside, or from someone who has the store itself. It sees every project. */
export const isIn = (name: string, project: string | undefined): boolean => !project || projectOf(name) === project;

/**
 * A graph that another project shares is named "owner/graph". The borrower's hunts and reviews are kept under that name,
 * so they stay its own. This gives the name under which the graph itself is stored, with any "@version" kept.
 */
export function storedGraph(reference: string): string {
  const [, owner, rest] = /^(?:[^:/]*:)?([^:/]*)\/(.*)$/.exec(reference) ?? [];
  return owner === undefined ? reference : prefixOf(owner) + rest;
}
