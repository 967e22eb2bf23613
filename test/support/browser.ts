import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { mustSkip } from "./servers/index.ts";

/** The first of these programs that is on the PATH. */
export const onPath = (...names: string[]): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

const executablePath = onPath("chromium", "chromium-browser", "google-chrome");

export const lacksBrowser = (what: string): boolean =>
  mustSkip(what, executablePath ? undefined : "Chromium is not on the PATH.");

export const launchBrowser = (): Promise<Browser> => chromium.launch({ executablePath });
