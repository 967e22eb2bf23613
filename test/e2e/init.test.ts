// From a browser's curl command to a report.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { halluhunter, readRecords, readSummary } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { sent, streamed } from "../support/streams.ts";

const provider = await new Provider().start();
afterAll(() => provider.stop());
const TOKEN = "tok-5f4e3d2c1b0a";
const configIn = (folder: string): string => readFileSync(join(folder, "halluhunter.yaml"), "utf8");

test("a streaming assistant is set up and hunted", async () => {
  provider.respond = ({ headers, body }) => {
    if (headers.authorization !== `Bearer ${TOKEN}`) return { status: 401 };
    if (body.thread_id && body.thread_id !== "new") return { status: 404 };
    const pieces = ["Yes", ", it", " is."].map((text) => sent({ text }, "token"));
    const last = { thread_id: "new", tokens: { input: 50, output: 3 } };
    return streamed([sent([{ text: "A passage" }], "sources"), ...pieces, sent(last, "done")]);
  };
  const folder = scratch();
  const command = `curl '${provider.url}/ask' -H 'authorization: Bearer ${TOKEN}' -H 'accept-encoding: br' --data-raw '{"message":"hi","thread_id":"old"}'`;
  const { code, stdout, stderr } = await halluhunter(folder, ["init", command]);
  expect({ code, stdout }).toEqual({
    code: 0,
    stdout: expect.stringMatching(/works.*Yes, it is.*export ASSISTANT_TOKEN/s),
  });
  expect(stdout + stderr + configIn(folder)).not.toContain(TOKEN);
  expect(parse(configIn(folder)).targets.assistant).toEqual({
    ...{ url: `${provider.url}/ask`, headers: { authorization: `Bearer \${ASSISTANT_TOKEN}` } },
    body: { message: "{question}", thread_id: "{conversation}" },
    ...{ "answer-path": "text", "passages-path": "event(sources)", "usage-path": "tokens" },
    ...{ "conversation-path": "thread_id", "stream-text": "deltas", "stream-end": "done" },
  });
  expect(await halluhunter(folder, ["init", command])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/exists/),
  });

  writeFileSync(
    join(folder, "facts.csv"),
    "subject,relation,object\nPeru,capital,Lima\nNorway,capital,Oslo\nItaly,capital,Rome\n",
  );
  const hunt = "hunt --config halluhunter.yaml --graph facts.csv --types yes-no --rounds 1 --questions 2 --out out";
  expect(await halluhunter(folder, hunt.split(" "), { ASSISTANT_TOKEN: TOKEN })).toMatchObject({ code: 0 });
  const record = { reply: "Yes, it is.", passages: ["A passage"], firstTokenMs: expect.any(Number) };
  expect(readRecords(join(folder, "out"))).toMatchObject([record, record]);
  expect(readSummary(join(folder, "out")).usage).toMatchObject({
    estimatedCalls: 0,
    firstToken: { p50Ms: expect.any(Number) },
  });
});

test("an unquoted command to a model's API becomes an endpoint, which is written even if its check fails", async () => {
  provider.respond = () => ({ status: 401, error: { message: `${TOKEN} has expired` } });
  const folder = scratch();
  const body = JSON.stringify({ model: "m", stream: true, max_tokens: 9, messages: [{ role: "user", content: "hi" }] });
  const curl = ["curl", `${provider.url}/chat/completions`, "-H", `Authorization: Bearer ${TOKEN}`, "-d", body];
  const { code, stdout } = await halluhunter(folder, ["init", "--name", "m", ...curl]);
  expect({ code, stdout }).toEqual({ code: 3, stdout: expect.stringContaining("401 [key] has expired") });
  expect(parse(configIn(folder)).targets.m).toMatchObject({ "base-url": provider.url, stream: true, "max-tokens": 9 });
});
