// Which key goes where. Providers' own addresses are only worked out here, and never called.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { resumedCommand } from "../../apps/runtime/hunts/start.ts";
import { saveCommand } from "../../apps/runtime/saved-command.ts";
import { resolveSettings } from "../../apps/runtime/settings/settings.ts";
import { packageFile } from "../../libs/paths.ts";
import { keyOf } from "../../services/target-gateway/targets/key.ts";
import { PRESETS } from "../../services/target-gateway/targets/presets.ts";
import { Secrets } from "../../services/target-gateway/targets/secrets.ts";
import { halluhunter } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";
import { setUp } from "./support.ts";

const { provider, fake, start } = await setUp();
const KEYS = Object.fromEntries(Object.entries(PRESETS).map(([name, { keyEnv }]) => [keyEnv, `key-of-${name}`]));
beforeEach(() => {
  for (const [variable, key] of Object.entries(KEYS)) vi.stubEnv(variable, key);
});

const sentTo = (baseUrl, preset) =>
  Object.values(keyOf({ kind: "endpoint", provider: preset, baseUrl, model: "m" }, {}, new Secrets()).headers).join();
const keysSeen = ({ calls }) => [...new Set(JSON.stringify(calls).match(/key-of-\w+/g))];

test.each([
  [undefined, "https://api.openai.com/v1", "Bearer key-of-openai"],
  ["openai", "https://eu.api.openai.com/v1", "Bearer key-of-openai"],
  ["azure", "https://ours.openai.azure.com", "key-of-azure"],
  ["dashscope", "https://dashscope.aliyuncs.com/compatible-mode/v1", "Bearer key-of-dashscope"],
  ["ollama", "https://ollama.com/v1", "Bearer key-of-ollama"],
  ["vllm", "http://[::1]:9000/v1", "Bearer key-of-vllm"],
  [undefined, "http://api.openai.com/v1", ""],
  [undefined, "https://api.openai.com:8443/v1", ""],
  [undefined, "https://api.openai.com.example/v1", ""],
  [undefined, "https://example.com/api.openai.com", ""],
  [undefined, "https://api.deepseek.com", ""],
  ["dashscope", "https://bucket.aliyuncs.com", ""],
  ["ollama", "http://127.0.0.1.example/v1", ""],
  ...Object.keys(PRESETS).map((preset) => [preset, "https://gateway.example/v1", ""]),
])("the preset %s at %s is sent %j", (preset, address, key) => {
  expect(sentTo(address, preset)).toBe(key);
});

test("a paid provider needs its key at its own address, and no key elsewhere", async () => {
  vi.stubEnv("DEEPSEEK_API_KEY", "");
  expect(() => sentTo(PRESETS.deepseek.baseUrl, "deepseek")).toThrow(/DEEPSEEK_API_KEY, is not set/);
  for (const preset of ["deepseek", "openai", "azure"])
    expect((await (await start({ provider: preset })).hunt(1)).replies).toHaveLength(1);
  expect(keysSeen(provider)).toEqual([]);
});

test("a named key does not follow a redirect", async () => {
  const other = await new Provider().start();
  provider.respond = () => ({ status: 307, headers: { location: `${other.url}/chat/completions` } });
  const { paused } = await (await start({ "api-key-env": "OPENAI_API_KEY" })).hunt(1).finally(() => other.stop());
  expect(paused).toMatch(/moved to/);
  expect([keysSeen(provider), other.calls]).toEqual([["key-of-openai"], []]);
});

test("a named key does not follow a flag to another host", async () => {
  const folder = scratch();
  const config = join(folder, "c.yaml");
  writeFileSync(config, "provider: openai\nmodel: m\napi-key-env: WORK_KEY\n");
  const named = async (flags) => (await resolveSettings(flags, config))["api-key-env"];
  expect(await named({ "base-url": "https://api.openai.com/v2" })).toBe("WORK_KEY");
  expect(await named({ provider: "deepseek" })).toBeUndefined();
  expect(await named({ "base-url": "https://other.example" })).toBeUndefined();

  const definition = { kind: "endpoint", baseUrl: "https://first.example", model: "m", apiKeyEnv: "WORK_KEY" };
  saveCommand(folder, "h", { format: 1, target: { name: "endpoint", definition } });
  const resumed = async (address) =>
    resumedCommand(await resolveSettings({ "data-dir": folder, "base-url": address }), "h").target.definition.apiKeyEnv;
  expect(await resumed("https://first.example/v1")).toBe("WORK_KEY");
  expect(await resumed("https://other.example")).toBeUndefined();
});

test("a hunt sends its target, rewriter and judge no key, until a 401 has said how to name one", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "c.yaml"), JSON.stringify({ targets: { helper: { ...fake, provider: "anthropic" } } }));
  const hunt = ["hunt", "--graph", writeWorld(folder), "--rounds", "1", "--questions", "4", "--types", "yes-no"];
  const helpers = ["--config", "c.yaml", "--rewriter", "helper", "--judge-model", "helper"];
  provider.respond = ({ body, headers }) => (body.model === "locked" && !headers.authorization ? { status: 401 } : {});
  const target = ["--base-url", provider.url, "--model", "locked"];
  const refused = await halluhunter(folder, [...hunt, ...helpers, ...target, "--id", "h"], KEYS);
  expect(refused).toMatchObject({ code: 3, stderr: expect.stringMatching(/401.*No key was sent.*--api-key-env NAME/) });
  expect(new Set(provider.calls.map(({ body }) => body.model))).toEqual(new Set(["fake", "locked"]));
  expect(keysSeen(provider)).toEqual([]);
  expect((await halluhunter(folder, ["resume", "h", "--api-key-env", "GEMINI_API_KEY"], KEYS)).code).toBe(0);
  expect(keysSeen(provider)).toEqual(["key-of-gemini"]);
});

test("the example module asks for its address", async () => {
  const check = ["target", "check", "--target-module", packageFile("examples/target-module.mjs")];
  const { stdout, stderr } = await halluhunter(scratch(), check, { APP_URL: "" });
  expect(stdout + stderr).toContain("Set APP_URL");
  provider.respond = () => ({ body: { reply: { text: "Yes" } } });
  expect((await halluhunter(scratch(), check, { APP_URL: provider.url })).code).toBe(0);
  expect(provider.calls).toHaveLength(1);
});
