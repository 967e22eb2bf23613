// Carries out deploy/Dockerfile with no Docker. Each stage is a folder, and this machine's Node is the base image.
import { once } from "node:events";
import { chmodSync, createReadStream, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join, resolve } from "node:path";
import { modelFolder } from "../../libs/models/files.ts";
import { packageFile } from "../../libs/paths.ts";
import { scratch } from "../support/processes.ts";
import { run } from "./helm.ts";

export interface Image {
  /** The folder that stands for its root. */
  root: string;
  workdir: string;
  env: Record<string, string>;
  entrypoint: string[];
  user: string;
}

const BASE_PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;

/** Between stages, hard links spare the disk hundreds of megabytes. */
const LINKING = "-al";

const linesOf = (file: string): string[] =>
  readFileSync(packageFile(file), "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"));

async function newStage(base: Image | undefined): Promise<Image> {
  const root = scratch();
  chmodSync(root, 0o755);
  if (base) await copy([base.root], root, LINKING);
  return { workdir: "/", env: { PATH: BASE_PATH }, entrypoint: [], user: "0", ...structuredClone(base), root };
}

/** .dockerignore lists what is let in. */
function inContext(source: string): string {
  if (!linesOf(".dockerignore").includes(`!${source}`)) throw new Error(`.dockerignore leaves out ${source}.`);
  return packageFile(source);
}

async function copy(sources: string[], to: string, flags = "-a"): Promise<void> {
  mkdirSync(to, { recursive: true });
  // Unquoted, so that a pattern is expanded. As in Docker, a folder gives its contents.
  const script = 'for s in $1; do [ -d "$s" ] && s="$s/."; cp $3 "$s" "$2"; done';
  for (const source of sources) await run("sh", ["-ec", script, "copy", source, to, flags]);
}

/** Stands in for Hugging Face with the user's cache of models, so that no run downloads the judge's again. */
async function startMirror() {
  const server = createServer(async ({ url }, response) => {
    const [model, file] = url.slice(1).split("/resolve/main/");
    await modelFolder(model, [file], {}).then(
      (folder) => createReadStream(join(folder, file)).pipe(response),
      () => response.writeHead(502).end(),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
}

export async function buildImage(): Promise<Image> {
  const mirror = await startMirror();
  const stages = new Map<string, Image>();
  let stage: Image;
  const here = (path = "."): string => join(stage.root, resolve(stage.workdir, path));

  const instructions: Record<string, (words: string[], text: string) => unknown> = {
    async FROM([base, , name]) {
      stage = await newStage(stages.get(base));
      stages.set(name, stage);
    },
    WORKDIR([path]) {
      stage.workdir = path;
      mkdirSync(here(), { recursive: true });
    },
    COPY(words) {
      const from = words[0].startsWith("--from=") && stages.get(words.shift().slice("--from=".length));
      const to = here(words.pop());
      return from
        ? copy(
            words.map((source) => join(from.root, source)),
            to,
            LINKING,
          )
        : copy(words.map(inContext), to);
    },
    async RUN(_, command) {
      // The checkout has the tools of the build already.
      if (command.startsWith("npm ci --include=dev"))
        return symlinkSync(packageFile("node_modules"), here("node_modules"));
      if (command.startsWith("chown") && process.getuid() !== 0) return;
      const env = { ...process.env, HF_ENDPOINT: mirror.url, HF_HUB_OFFLINE: "", npm_config_prefer_offline: "true" };
      await run("sh", ["-ec", command], { cwd: here(), env });
    },
    ENV(pairs) {
      for (const [name, value] of pairs.map((pair) => pair.split("=")))
        stage.env[name] = value.replace(/\$(\w+)/g, (_, other) => stage.env[other]);
    },
    USER: ([user]) => Object.assign(stage, { user }),
    ENTRYPOINT: (_, json) => Object.assign(stage, { entrypoint: JSON.parse(json) }),
  };

  try {
    for (const line of linesOf("deploy/Dockerfile")) {
      const [name, ...words] = line.split(" ");
      if (!["ARG", "LABEL", "EXPOSE", "CMD"].includes(name)) await instructions[name](words, words.join(" "));
    }
  } finally {
    mirror.close();
  }
  return stage;
}
