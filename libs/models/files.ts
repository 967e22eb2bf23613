import { existsSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { cannotWrite, isDiskTrouble } from "../disk.ts";
import { Fault, quote, rootCause } from "../errors.ts";
import { download } from "./download.ts";
import { matchesPin } from "./pins.ts";

export interface LoadOptions {
  onProgress?: (message: string) => void;
}

// No part may start with a dot, so a name cannot lead out of the cache.
const HUB_NAME = /^\w[\w.-]*(\/\w[\w.-]*)?$/;
const DEFAULT_STALL_SECONDS = 60;

/** The folder that holds `files` of a model, given as a local folder or as a Hugging Face name. */
export async function modelFolder(model: string, files: string[], options: LoadOptions): Promise<string> {
  if (existsSync(model) && statSync(model).isDirectory()) {
    const missing = missingFrom(model, files);
    if (missing.length > 0) throw failure(`The model folder ${quote(model)} lacks ${missing.join(", ")}.`);
    return resolve(model);
  }
  if (!HUB_NAME.test(model)) throw failure(`The model ${quote(model)} is neither a folder nor a Hugging Face name.`);

  const folder = join(cacheFolder(), model);
  for (const file of files) {
    const path = join(folder, file);
    if (existsSync(path)) await verifyCached(model, file, path);
    else await fetchFromHub(model, file, path, options);
  }
  return folder;
}

/** The cache may have been damaged since, or filled by a release that checked nothing. */
async function verifyCached(model: string, file: string, path: string): Promise<void> {
  if (await matchesPin(model, file, path)) return;
  const next = await rm(path).then(
    () => "It has been deleted. Try again, to download it anew.",
    () => "Delete it, and try again.",
  );
  throw failure(`${path} is damaged or was replaced: its SHA-256 is not the pinned one. ${next}`);
}

async function fetchFromHub(model: string, file: string, path: string, options: LoadOptions): Promise<void> {
  const { HF_ENDPOINT, HF_TOKEN, HF_HUB_OFFLINE, HF_HUB_DOWNLOAD_TIMEOUT } = process.env;
  if (/^(1|true|yes|on)$/i.test(HF_HUB_OFFLINE ?? "")) {
    throw failure(`${file} of ${model} has not been downloaded yet, and HF_HUB_OFFLINE is set.`);
  }
  const endpoint = (HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  if (!URL.canParse(endpoint)) throw failure("HF_ENDPOINT is not a URL.");
  const stallSeconds = Number(HF_HUB_DOWNLOAD_TIMEOUT);
  try {
    await download(`${endpoint}/${model}/resolve/main/${file}`, path, {
      headers: HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {},
      stallSeconds: stallSeconds > 0 ? stallSeconds : DEFAULT_STALL_SECONDS,
      async verify(fetched) {
        if (!(await matchesPin(model, file, fetched)))
          throw new Error("its SHA-256 is not the pinned one, so it was damaged or replaced, and has not been kept");
      },
      onProgress: (amount) => options.onProgress?.(`Downloading ${file} of ${model}: ${amount}`),
    });
  } catch (cause) {
    if (isDiskTrouble(cause)) throw cannotWrite(cacheFolder(), cause);
    throw failure(`Could not download ${file} of ${model} from ${new URL(endpoint).host}: ${rootCause(cause)}.`, cause);
  }
}

function cacheFolder(): string {
  const { HALLUHUNTER_MODELS_DIR, XDG_CACHE_HOME } = process.env;
  return resolve(HALLUHUNTER_MODELS_DIR || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "halluhunter", "models"));
}

const missingFrom = (folder: string, files: string[]): string[] =>
  files.filter((file) => !existsSync(join(folder, file)));

const failure = (message: string, cause?: unknown): Fault => new Fault("failed_precondition", message, { cause });
