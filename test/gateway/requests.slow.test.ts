// What is sent, and where to. Presets meet a proxy on loopback that forwards to the fake provider alone.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { readConfig } from "../../apps/runtime/settings/config.ts";
import { declaredTargets } from "../../apps/runtime/settings/targets.ts";
import { createChatbot } from "../../examples/chatbot/server.mjs";
import { packageFile } from "../../libs/paths.ts";
import { Finish } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { promptAt } from "../support/gateways.ts";
import { freePort, installed, scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { mustSkip } from "../support/servers/index.ts";
import { setUp } from "./support.ts";

const { provider, declare, start } = await setUp();
const folder = scratch();
const variable = (name) => `\${${name}}`;

test("nothing is sent but what the target sets", async () => {
  vi.stubEnv("OPENAI_API_KEY", "");
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Meant-For: OpenAI\nAuthorization: Bearer other");
  await (await start()).hunt(1);
  expect(provider.calls[0].body).toEqual({ model: "fake", messages: [{ role: "user", content: promptAt(0) }] });
  expect(Object.keys(provider.calls[0].headers).sort()).toEqual([
    "accept",
    "connection",
    "content-length",
    "content-type",
    "host",
    "user-agent",
  ]);

  const body = { seed: 7, chat_template_kwargs: { enable_thinking: false }, stop: null };
  const sampling = { temperature: 0, "top-p": 0.9, "reasoning-effort": "low", "max-tokens": 5 };
  const rest = { "system-prompt": "Be brief.", "max-tokens-field": "max_completion_tokens", headers: { "X-Team": 7 } };
  await (await start({ body, ...sampling, ...rest })).hunt(1);
  expect(provider.calls[1].headers["x-team"]).toBe("7");
  expect(provider.calls[1].body).toEqual({
    ...{ model: "fake", temperature: 0, top_p: 0.9, reasoning_effort: "low", max_completion_tokens: 5, ...body },
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: promptAt(0) },
    ],
  });
});

describe.skipIf(mustSkip("tests of TLS", installed("openssl", "version") ? undefined : "They need openssl."))(
  "TLS",
  () => {
    const PRESETS = [
      ["openai", "OPENAI", "api.openai.com/v1"],
      ["anthropic", "ANTHROPIC", "api.anthropic.com/v1"],
      ["gemini", "GEMINI", "generativelanguage.googleapis.com/v1beta/openai"],
      ["deepseek", "DEEPSEEK", "api.deepseek.com"],
      ["dashscope", "DASHSCOPE", "dashscope-intl.aliyuncs.com/compatible-mode/v1"],
      ["openrouter", "OPENROUTER", "openrouter.ai/api/v1"],
      ["vllm", "VLLM", "localhost:8000/v1"],
      ["ollama", "OLLAMA", "localhost:11434/v1"],
      ["llama.cpp", "LLAMA", "localhost:8080/v1"],
    ];
    const caFile = join(folder, "ca.pem");
    const proxy = createServer();
    const passwords = [];
    let secure: Provider;
    let proxied: object;

    beforeAll(async () => {
      const names = `subjectAltName=IP:127.0.0.1,${PRESETS.map(([, , where]) => `DNS:${where.split(/[/:]/)[0]}`)}`;
      const keyFile = join(folder, "key.pem");
      const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test".split(" ");
      execFileSync("openssl", [...request, "-addext", names, "-keyout", keyFile, "-out", caFile], { stdio: "ignore" });
      secure = await new Provider({ key: readFileSync(keyFile, "utf8"), cert: readFileSync(caFile, "utf8") }).start();
      proxy.on("connect", ({ headers }, socket) => {
        passwords.push(headers["proxy-authorization"]);
        socket.write("HTTP/1.1 200 OK\r\n\r\n");
        socket
          .on("error", () => {})
          .pipe(connect(secure.port, "127.0.0.1").on("error", () => {}))
          .pipe(socket);
      });
      await once(proxy.listen(0, "127.0.0.1"), "listening");
      proxied = { proxy: `http://127.0.0.1:${proxy.address().port}`, "ca-file": caFile };
    });
    afterAll(() => {
      secure.stop();
      proxy.close();
    });

    test("a private CA is trusted only when it is named", async () => {
      const gateways = await declare({
        t: { "base-url": secure.url, model: "m" },
        ca: { "base-url": secure.url, model: "m", "ca-file": caFile },
      });
      expect((await gateways.hunt(1)).paused).toMatch(/self-signed certificate.*ca-file/);
      expect((await gateways.hunt(1, { target: "ca" })).replies).toHaveLength(1);
    });

    test("each preset sends its key to its address, through the proxy", async () => {
      // A plain address is asked of the proxy in full, so the fake provider can stand in for that proxy.
      const plain = { proxy: `http://127.0.0.1:${provider.port}` };
      // No preset is tried until both proxies are seen to take a call whose own address is dead.
      const dead = `127.0.0.1:${await freePort()}`;
      vi.stubEnv("MY_PROXY", proxied.proxy.replace("//", "//ann:p%40ssword@"));
      const proofs = await declare({
        t: { "base-url": `https://${dead}`, model: "m", "proxy-env": "MY_PROXY", "ca-file": caFile },
        plain: { "base-url": `http://${dead}`, model: "m", ...plain },
      });
      for (const name of ["t", "plain"]) expect((await proofs.targets.checkTarget({ name })).problem).toBe("");
      expect(passwords).toEqual([`Basic ${btoa("ann:p@ssword")}`]);

      for (const [preset, prefix, where] of PRESETS) {
        vi.stubEnv(`${prefix}_API_KEY`, `key-of-${preset}`);
        const local = where.startsWith("localhost");
        const gateways = await declare({
          t: { provider: preset, model: "m", "max-tokens": 5, ...(local ? plain : proxied) },
        });
        expect((await gateways.targets.checkTarget({ name: "t" })).problem).toBe("");
        const { headers, url, body } = (local ? provider : secure).calls.at(-1);
        expect(local ? url.slice("http://".length) : headers.host + url).toBe(`${where}/chat/completions`);
        expect(headers.authorization).toBe(`Bearer key-of-${preset}`);
        expect(Object.keys(body)).toEqual([
          "model",
          "messages",
          ...(preset === "dashscope" ? ["stream", "stream_options"] : []),
          preset === "openai" ? "max_completion_tokens" : "max_tokens",
        ]);
      }
    });
  },
);

test("Azure takes its key in its own header, on either route", async () => {
  vi.stubEnv("AZURE_OPENAI_API_KEY", "azure-key");
  const azure = {
    provider: "azure",
    "base-url": `http://127.0.0.1:${provider.port}/`,
    model: "my gpt",
    "api-key-env": "AZURE_OPENAI_API_KEY",
  };
  const gateways = await declare({ t: azure, old: { ...azure, "api-version": "2024-10-21" } });
  for (const name of ["t", "old"]) await gateways.targets.checkTarget({ name });
  expect(provider.calls.map(({ url, headers }) => [url, headers["api-key"], headers.authorization])).toEqual([
    ["/openai/v1/chat/completions", "azure-key", undefined],
    ["/openai/deployments/my%20gpt/chat/completions?api-version=2024-10-21", "azure-key", undefined],
  ]);
});

test("an HTTP target gets plain questions, each in a fresh conversation", async () => {
  vi.stubEnv("BOT_TOKEN", "bot-token");
  const body = { session: "{conversation}", input: [{ text: "{question}" }], stream: false };
  const headers = { Authorization: `Bearer ${variable("BOT_TOKEN")}` };
  const gateways = await declare({ t: { url: provider.url, body, headers, "answer-path": "$.turns[-1].text" } });
  provider.respond = () => ({ body: { turns: [{ text: "Which?" }, { text: "<think>Hm</think>B" }] } });
  const text = `Which is "${variable("BOT_TOKEN")}" or {conversation}, $&?`;
  const { records, usage } = await gateways.hunt(2, { question: { text, options: ["this", "that"] } });
  const plain = `${text}\nA. this\nB. that`;
  expect(provider.calls.map((call) => call.body)).toEqual(
    Array(2).fill({ ...body, session: expect.any(String), input: [{ text: plain }] }),
  );
  expect(provider.calls[0].body.session).not.toBe(provider.calls[1].body.session);
  expect(provider.calls[0].headers.authorization).toBe("Bearer bot-token");
  expect(records[0]).toMatchObject({ question: { prompt: plain }, reply: { text: "B", finish: Finish.COMPLETE } });
  expect(usage.estimatedCalls).toBe(2);
});

test("an HTTP target's envelope or error page is never taken for its answer", async () => {
  const get = { url: provider.url, query: { q: "{question}" } };
  const gateways = await declare({ t: get, deep: { ...get, "answer-path": "data.answer" } });
  const check = (name, body, type = "application/json") => {
    provider.respond = () => ({ body, headers: { "content-type": type } });
    return gateways.targets.checkTarget({ name });
  };
  expect(await check("t", "Yes", "text/plain")).toMatchObject({ problem: "", reply: { text: "Yes" } });
  expect(provider.calls[0]).toMatchObject({ method: "GET", url: "/v1?q=Is+Paris+the+capital+of+France%3F" });
  expect((await check("t", "<p>Log in</p>", "text/html")).problem).toMatch(/text\/html that is no JSON/);
  expect((await check("t", { data: 1, id: 2 })).problem).toMatch(/\{data: number, id: number\}.*set answer-path/);
  expect((await check("deep", { data: { reply: "Yes" } })).problem).toMatch(
    /\{reply: text\}.*Set answer-path: data.reply$/,
  );
  expect((await check("deep", { data: "Yes" })).problem).toMatch(/Set answer-path: data$/);
  expect((await check("deep", { data: { answer: null } })).problem).toMatch(/answer: null/);
});

test("the example chatbot answers through the example's config", async () => {
  const server = createChatbot();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { chatbot } = parse(readFileSync(packageFile("examples/chatbot/hunt.yaml"), "utf8")).targets;
  const gateways = await declare({ t: { ...chatbot, url: chatbot.url.replace(/:\d+/, `:${server.address().port}`) } });
  const { replies } = await gateways.hunt(1, { question: { text: "Which planet does Titan orbit?" } });
  expect(replies[0].text).toMatch(/Saturn/);
});

test.each([
  ["{ provider: opnai, model: m }", /targets\.t\.provider must be one of openai, azure/],
  ["{ provider: azure, model: m }", /provider azure needs targets\.t\.base-url/],
  ["{ provider: openai }", /provider needs targets\.t\.model/],
  [
    "{ provider: openai, model: m, headers: { Authorization: Bearer sk-1 } }",
    /line 2: targets\.t\.headers\.Authorization must take its secret from a variable/,
  ],
  ["{ provider: openai, model: m, proxy: 'http://ann:sk-1@proxy' }", /proxy must be like .* no password/],
  ["{ provider: openai, model: m, body: { messages: [] } }", /body may not set messages/],
  ["{ url: 'http://bot', body: { q: {question} } }", /holds "\{question\}", in quotes/],
  ["{ url: 'http://bot', body: { q: '{question}', auth: { api_key: sk-1 } } }", /body\.auth\.api_key must take its/],
  ["{ url: 'http://bot', body: { q: '{question}', auth: [{ key: sk-1 }] } }", /body\.auth.*key must take its/],
  ["{ url: 'http://bot', query: { q: '{question}', api_key: sk-1 } }", /query\.api_key must take its secret/],
  ["{ url: 'http://bot', body: { q: '{question}' }, temperature: 0 }", /temperature does not apply to a url/],
])("the target %s is refused", async (target, message) => {
  const file = join(folder, "bad.yaml");
  writeFileSync(file, `targets:\n  t: ${target}\n`);
  const error = await readConfig(file)
    .then(declaredTargets)
    .catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("sk-1");
});
