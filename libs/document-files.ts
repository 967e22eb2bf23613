// Which files of a folder make its graph, once documents count too.
import { graphFilesAmong, graphTableOf, isFeed } from "./graph-files.ts";

const DOCUMENT = /\.(md|mdx|markdown|x?html?|txt|text|pdf|docx)(\.gz)?$/i;
const SPREADSHEET = /\.(csv|tsv|xlsx)(\.gz)?$/i;
/** Files that are about the folder, and those that set up a site. */
const HOUSEKEEPING =
  /(^|\/)((licen[cs]e|copying|changelog|contributing|code_of_conduct)([-.]\w+)*|(robots|requirements|llms(-full)?)\.txt|(_\w+|package(-lock)?|tsconfig|manifest|meta|mint|docs|sidebars)\.json)$/i;

/** Whether a file or a folder is hidden, temporary or installed. */
export const isPassedOver = (name: string): boolean => /^(\.|~\$|node_modules$|__MACOSX$)/.test(name);

/** `paths` are relative to the folder, with "/". Subfolders count only in a folder of documents. */
export function filesToImport(paths: string[]): string[] {
  if (isFeed(paths)) return graphFilesAmong(paths);
  const wanted = paths.filter((path) => !HOUSEKEEPING.test(path));
  const isReadme = (path: string): boolean => /^readme\b/i.test(path);
  const documents = wanted.filter((path) => DOCUMENT.test(path) && !graphTableOf(path));
  const hasPages = documents.some((path) => !isReadme(path));
  const data = graphFilesAmong((hasPages ? wanted : paths).filter((path) => !path.includes("/")));
  const sheets = hasPages && !data.some(graphTableOf) ? wanted.filter((path) => SPREADSHEET.test(path)) : [];
  const files = new Set([...data, ...sheets, ...documents]);
  // A README beside tables describes them, and is no page.
  return [...files].filter((path) => !isReadme(path) || data.length + sheets.length === 0).sort();
}
