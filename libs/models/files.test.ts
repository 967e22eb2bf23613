import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { modelFolder } from "./files.ts";
import { DEFAULT_LOCAL_MODEL, DEFAULT_SENTENCE_MODEL } from "./pins.ts";

let cache: string;
let hub: Server;
let requests: IncomingMessage[];
let respond: (response: ServerResponse) => unknown;

beforeEach(async () => {
  cache = mkdtempSync(join(tmpdir(), "models-"));
  requests = [];
  respond = (response) => response.end("weights");
  hub = createServer((request, response) => {
    requests.push(request);
    respond(response);
  });
  await once(hub.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${(hub.address() as AddressInfo).port}/`);
  vi.stubEnv("HALLUHUNTER_MODELS_DIR", cache);
  for (const name of ["HF_TOKEN", "HF_HUB_OFFLINE", "HF_HUB_DOWNLOAD_TIMEOUT"]) vi.stubEnv(name, "");
});

afterEach(() => {
  vi.unstubAllEnvs();
  hub.close().closeAllConnections();
  rmSync(cache, { recursive: true });
});

const get = (model = "acme/tiny"): Promise<string> => modelFolder(model, ["model.bin"], {});
const cachedFiles = (): string[] =>
  readdirSync(cache, { recursive: true, withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [entry.name] : []));
const fault = (text: string) => ({ code: "failed_precondition", message: expect.stringContaining(text) });

test("downloads with the token, reports progress, and then needs no network", async () => {
  vi.stubEnv("HF_TOKEN", "test-token");
  const onProgress = vi.fn();
  const folder = await modelFolder("acme/tiny", ["onnx/model.onnx"], { onProgress });
  expect(readFileSync(join(folder, "onnx/model.onnx"), "utf8")).toBe("weights");
  expect(onProgress).toHaveBeenCalledWith(expect.stringContaining("Downloading onnx/model.onnx of acme/tiny"));

  expect(await modelFolder("acme/tiny", ["onnx/model.onnx"], {})).toBe(folder);
  expect(requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
    ["/acme/tiny/resolve/main/onnx/model.onnx", "Bearer test-token"],
  ]);
});

test("falls back to XDG_CACHE_HOME", async () => {
  vi.stubEnv("HALLUHUNTER_MODELS_DIR", "");
  vi.stubEnv("XDG_CACHE_HOME", cache);
  expect(await get()).toBe(join(cache, "halluhunter/models/acme/tiny"));
});

test("slow downloads of one file at once do not stall or mix", async () => {
  vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "1");
  respond = async (response) => {
    for (const letter of "weights") {
      response.write(letter);
      await sleep(200);
    }
    response.end();
  };
  const [folder] = await Promise.all([get(), get(), get()]);
  expect(readFileSync(join(folder, "model.bin"), "utf8")).toBe("weights");
  expect(cachedFiles()).toEqual(["model.bin"]);
});

test.each<[string, typeof respond, string]>([
  ["a refusal", (response) => response.writeHead(404).end(), "HTTP 404"],
  ["a login page", (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"), "web page"],
  ["silence", () => undefined, "nothing arrived for 0.5 s"],
  ["a stall", (response) => response.write("wei"), "nothing arrived for 0.5 s"],
  [
    "a cut connection",
    (response) => response.writeHead(200, { "content-length": 7 }).write("wei", () => response.destroy()),
    "Could not download model.bin of acme/tiny",
  ],
])("%s is reported and leaves nothing behind", async (_, behaviour, message) => {
  vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "0.5");
  respond = behaviour;
  await expect(get()).rejects.toMatchObject(fault(message));
  expect(cachedFiles()).toEqual([]);
});

test("removes what a killed download left", async () => {
  const partial = join(cache, "acme/tiny/model.bin.old.partial");
  mkdirSync(join(cache, "acme/tiny"), { recursive: true });
  writeFileSync(partial, "wei");
  utimesSync(partial, 0, 0);
  await get();
  expect(cachedFiles()).toEqual(["model.bin"]);
});

test("offline, only the cache is used", async () => {
  const folder = await get();
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  expect(await get()).toBe(folder);
  await expect(get("acme/other")).rejects.toMatchObject(fault("HF_HUB_OFFLINE is set"));
  expect(requests).toHaveLength(1);
});

test("a local folder must hold the files, and a wrong path is not sent to the hub", async () => {
  await expect(get(cache)).rejects.toMatchObject(fault("lacks model.bin"));
  writeFileSync(join(cache, "model.bin"), "weights");
  expect(await get(cache)).toBe(cache);
  await expect(get("../no-such-folder")).rejects.toMatchObject(fault("neither a folder nor a Hugging Face name"));
  expect(requests).toEqual([]);
});

test.each([DEFAULT_SENTENCE_MODEL, DEFAULT_LOCAL_MODEL, DEFAULT_SENTENCE_MODEL.toUpperCase()])(
  "a swapped file of %s is refused and not kept, whether downloaded or found in the cache",
  async (model) => {
    const load = () => modelFolder(model, ["tokenizer.json"], {});
    await expect(load()).rejects.toMatchObject(fault("SHA-256 is not the pinned one"));
    expect(cachedFiles()).toEqual([]);
    writeFileSync(join(cache, model, "tokenizer.json"), "{}");
    await expect(load()).rejects.toMatchObject(fault("is damaged or was replaced"));
    expect(cachedFiles()).toEqual([]);
  },
);

test("a default model's file that has no pin is refused", async () => {
  await expect(get(DEFAULT_SENTENCE_MODEL)).rejects.toMatchObject(fault("SHA-256"));
});
