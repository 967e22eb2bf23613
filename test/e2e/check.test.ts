// Check, on one server: its rules, its role, its judge model, the command, and the suite and hunt that follow from it.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Cause, ClaimOutcome, type Client, connect } from "../../apps/library/index.ts";
import { findGraph } from "../../apps/runtime/graphs/find.ts";
import { Role } from "../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { CASES } from "../check/cases.ts";
import { halluhunter, MAIN, parseLines, readRecords } from "../support/cli.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";

const folder = scratch();
const [grpcPort, httpPort] = [await freePort(), await freePort()];
const [address, site] = [`127.0.0.1:${grpcPort}`, `http://127.0.0.1:${httpPort}`];
const provider = await new Provider().start();
const server = new Daemon(join(folder, "serve.log"), process.execPath, [MAIN, "serve", "--config", "c.yaml"], {
  cwd: folder,
});
const tokens = { admin: "", checker: "" };
let [admin, checker] = [] as unknown as [Client, Client];

const command = (token: string, args: string) =>
  halluhunter(folder, [...args.split(" "), "--server", address], { HALLUHUNTER_TOKEN: token });

async function importShop(firstPrice: number) {
  const rows = Array.from({ length: 40 }, (_, i) => `Lumo X${100 + i},${i ? 23 + 37 * i : firstPrice},no\n`);
  async function* parts() {
    yield {
      name: "shop",
      file: "shop.csv",
      data: Buffer.from(`Name,Price (USD),Waterproof\n${rows.join("").replace("no", "yes")}`),
    };
  }
  await admin.graphs.importGraph(parts());
}

beforeAll(async () => {
  const targets = { model: { "base-url": provider.url, model: "m" } };
  writeFileSync(join(folder, "c.yaml"), JSON.stringify({ "grpc-port": grpcPort, "http-port": httpPort, targets }));
  tokens.admin = (await halluhunter(folder, ["key", "create", "root", "--role", "admin"])).stdout.trim();
  server.start();
  await until("the server", async () => (await fetch(`${site}/readyz`)).ok);
  admin = await connect(address, { token: tokens.admin });
  tokens.checker = (await admin.access.createKey({ name: "bot", role: Role.CHECKER })).token;
  checker = await connect(address, { token: tokens.checker });
  await importShop(45);
  await importShop(49);
});

afterAll(async () => {
  for (const client of [admin, checker]) client.close();
  await server.stop();
  await provider.stop();
});

test.each(Object.entries(CASES))("only the wrong values are contradicted, on %s", async (path, cases) => {
  const { name: graph } = await findGraph(admin, resolve(path));
  const batch = cases.map((each) => {
    const turns = each.slice(0, -1) as string[];
    return {
      response: turns.pop()!,
      messages: turns.map((content, i) => ({ role: i % 2 ? "assistant" : "user", content })),
    };
  });
  for (const [i, { claims }] of (await checker.checks.check({ graph, batch })).results.entries()) {
    const wrong = claims
      .filter(({ outcome }) => outcome === ClaimOutcome.CONTRADICTED)
      .map(({ fact, stated }) =>
        fact!.relation.startsWith("stated:") ? stated : `${fact!.subject} ${fact!.relation}`,
      );
    expect.soft(wrong.sort(), batch[i]!.response).toEqual((cases[i]!.at(-1) as string[]).toSorted());
  }
});

test("over HTTP a claim has its span, fact, evidence and cause, and is counted", async () => {
  const call = (path: string, body?: object, token = tokens.checker) =>
    fetch(site + path, {
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
  const body = { graph: "shop", question: "How much is the Lumo X100?", response: "Hello! It is $45." };
  expect(await (await call("/halluhunter.kg.v1.CheckService/Check", body)).json()).toMatchObject({
    claims: [
      {
        span: "It is $45.",
        start: 7,
        cause: "CAUSE_STALE",
        fact: { subject: "Lumo X100", evidence: { place: "line 2" } },
      },
    ],
  });
  expect(await (await call("/metrics", undefined, tokens.admin)).text()).toMatch(
    /checked_claims_total\{outcome="contradicted",relation="price".*\} [1-9]/,
  );
});

test("a variant's value is mixed up", async () => {
  const { name: graph } = await findGraph(admin, resolve("test/check/drinks.csv"));
  const { claims } = await checker.checks.check({ graph, response: "A large Latte is £2.90." });
  expect(claims).toMatchObject([{ cause: Cause.MIXED_UP, causeDetail: { sibling: "small Latte in the UK" } }]);
});

test("a checker can only check, with no model, and that is no change", async () => {
  await expect(checker.graphs.listGraphs({})).rejects.toThrow("needs the role viewer");
  await expect(checker.checks.check({ graph: "shop", judgeModel: "model" })).rejects.toThrow("needs the role runner");
  expect(JSON.stringify((await admin.projects.listChanges({})).changes.map(({ method }) => method))).not.toContain(
    "Check",
  );
});

test("a judge model reads what the rules left, and must quote the reply", async () => {
  const response = "The Lumo X101 is $60. You can swim with it.";
  const claims = ["You can swim with it", "words that it made up"].map((quote) => ({
    quote,
    fact: 1,
    stated: "yes",
    verdict: "CONTRADICTED",
  }));
  provider.respond = () => ({ content: JSON.stringify({ claims }) });
  expect((await admin.checks.check({ graph: "shop", response, judgeModel: "model" })).claims).toMatchObject([
    { outcome: ClaimOutcome.SUPPORTED, byModel: false },
    { outcome: ClaimOutcome.CONTRADICTED, byModel: true, fact: { relationLabel: "waterproof" } },
  ]);
  provider.respond = () => ({ content: "No" });
});

test("the command gates a log, and its results make a suite and steer a hunt", async () => {
  const asks = [130, 131, 132].map((model) => `How much is the Lumo X${model}?,"Hello, it's <b>$5</b>."`);
  writeFileSync(join(folder, "log.csv"), ["\ufeffChat export,", "Question,Response", ...asks].join("\r\n"));
  const { code, stdout } = await command(
    tokens.checker,
    "check log.csv --graph shop --never-wrong price --out checked",
  );
  expect([code, ...parseLines(stdout).map(({ claims }) => claims[0].outcome)]).toEqual([
    1,
    ...asks.map(() => "contradicted"),
  ]);
  expect(readFileSync(join(folder, "checked/report.html"), "utf8")).toContain("Lumo X131, price");

  const [suite, hunt] = await Promise.all([
    command(tokens.admin, "suite create told --told-wrongly checked"),
    command(
      tokens.admin,
      "hunt --graph shop --target model --types yes-no --strategy random --rounds 2 --questions 6 --seed 1 --no-appeal --lean-towards checked --out hunt",
    ),
  ]);
  expect(suite.stdout, suite.stderr).toContain("9 questions");
  expect(hunt.code, hunt.stderr).toBe(0);
  expect(
    readRecords(join(folder, "hunt")).map(({ facts: [{ subject, relation }] }) => `${subject} ${relation}`),
  ).toEqual(expect.arrayContaining(["Lumo X130 price", "Lumo X131 price", "Lumo X132 price"]));
});
