// All six services in this process, with a target whose replies a test decides.
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { embeddedMode } from "../../apps/runtime/embedded.ts";
import { SERVICE_NAMES } from "../../apps/runtime/names.ts";
import { assemble } from "../../apps/runtime/system.ts";
import type { QuestionJson } from "../../libs/domain/question.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Random } from "../../libs/random.ts";
import { asCaller } from "../../libs/rpc/caller.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { silentLog } from "../../libs/telemetry/log.ts";

export const CHOICES = [QuestionType.YES_NO, QuestionType.MC];

export const right = ({ expected }: QuestionJson) => expected;
export const wrong = ({ expected }: QuestionJson) => ({ Yes: "No", No: "Yes", A: "B" })[expected] ?? "A";
/** Always misses the same questions, and a larger share includes a smaller one. */
export const missing =
  (share: number, miss = wrong) =>
  (question: QuestionJson) =>
    (new Random(question.id).next() < share ? miss : right)(question);

export const target = { reply: right as (question: QuestionJson) => string | Promise<string>, asked: [] as string[] };
Object.assign(globalThis, { regressionTarget: target });

const MODULE = `export default async ({ question }) => {
  regressionTarget.asked.push(question.id);
  return regressionTarget.reply(question);
};`;

/** Starts the services on the data in `folder`. Its one target is named "app". */
export async function launch(folder: string, tuning = {}, ports = {}, names = SERVICE_NAMES) {
  const path = join(folder, "app.mjs");
  writeFileSync(path, MODULE);
  const mode = { ...embeddedMode(join(folder, "data"), silentLog), ...ports };
  const targets = new Map([["app", { kind: "module" as const, path, concurrency: 64 }]]);
  const system = await assemble(names, mode, { targets, log: silentLog, ...tuning });
  await system.check();
  system.start();
  const api = createClients(PUBLIC_API, asCaller(system.transport, "ada"));

  async function ended(id: string) {
    for await (const _ of api.hunts.watchHunt({ id }));
    return (await api.hunts.getHunt({ id })).hunt!;
  }

  return {
    ...{ api, mode, system, ended },
    async importGraph(from: string) {
      async function* files() {
        for (const file of readdirSync(from)) yield { name: "world", file, data: readFileSync(join(from, file)) };
      }
      return `world@${(await api.graphs.importGraph(files())).graph!.version}`;
    },
    /** Runs a hunt to its end or its pause, and gives it with its gate's result. */
    async run(id: string, reply: typeof target.reply, settings = {}, request = {}) {
      Object.assign(target, { reply, asked: [] });
      await api.hunts.startHunt({ id, settings: { target: "app", ...settings }, ...request });
      return { hunt: await ended(id), gate: (await api.gates.getGate({ huntId: id })).result! };
    },
  };
}

/** Takes webhooks on loopback. */
export class Receiver {
  readonly requests: { path: string; headers: IncomingHttpHeaders; body: string }[] = [];
  status = 204;
  readonly #server = createServer(async (request, response) => {
    this.requests.push({ path: request.url!, headers: request.headers, body: await text(request) });
    response.writeHead(this.status, { location: "/elsewhere" }).end();
  });

  async start(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return this;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/hook`;
  }

  get events() {
    return this.requests.map(({ body }) => JSON.parse(body));
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }
}
