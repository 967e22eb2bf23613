import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { mustSkip } from "./servers/index.ts";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

export const lacksBrowser = (what: string): boolean =>
  mustSkip(what, executablePath ? undefined : "Chromium is not on the PATH.");

export const launchBrowser = (): Promise<Browser> => chromium.launch({ executablePath });
