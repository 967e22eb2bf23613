import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { create } from "@bufbuild/protobuf";
import { parseHTML } from "linkedom";
import { SaxesParser } from "saxes";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { declaredSchedules } from "../../apps/cli/commands/schedule.ts";
import { gateJunit, gateMarkdown } from "../../apps/runtime/results/gate-text.ts";
import { readConfig } from "../../apps/runtime/settings/config.ts";
import { declaredWebhooks } from "../../apps/runtime/settings/webhooks.ts";
import { GateResultSchema } from "../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import { HuntSchema } from "../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { GateState } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { SummarySchema } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { halluhunter } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";
import { Receiver } from "./support.ts";

const SECRET = `whsec_${Buffer.alloc(32, "secret").toString("base64")}`;
const MARKUP = "<script>alert(1)</script> `@team`";
const folder = scratch();
const receiver = new Receiver();
beforeAll(() => receiver.start());
afterAll(() => receiver.stop());

function elementsOf(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return elements;
}

function config(yaml) {
  writeFileSync(join(folder, "config.yaml"), yaml);
  return readConfig(join(folder, "config.yaml"));
}

test("a suite, a baseline and a gate catch a worse model, and say so in every form", async () => {
  const run = (line) => halluhunter(folder, line.split(" "), { HOOK_SECRET: SECRET });
  const read = (file) => readFileSync(join(folder, "out", file), "utf8");
  writeFileSync(join(folder, "good.mjs"), "export default async ({ question }) => question.expected");
  writeFileSync(join(folder, "bad.mjs"), `export default async () => ${JSON.stringify(`No. ${MARKUP}`)}`);
  await config(`webhooks: { team: { url: "${receiver.url}", secret-env: HOOK_SECRET, events: gate.failed } }`);
  writeWorld(folder);

  expect((await run("suite create core --graph world --types yes-no --count 30")).stdout).toContain("30 questions");
  expect((await run("hunt --suite core --target-module good.mjs --id good")).code).toBe(0);
  expect((await run("baseline approve live good")).code).toBe(0);
  const bad = await run(
    "hunt --suite core --target-module bad.mjs --id bad --baseline live --min-accuracy 0.4 --out out --config config.yaml",
  );
  expect([bad.code, bad.stdout]).toEqual([1, expect.stringContaining("confirms the drop")]);
  expect(receiver.events).toMatchObject([{ type: "gate.failed", data: { hunt: { id: "bad" } } }]);

  const opening = () => parseHTML(read("report.html")).document.querySelector(".lead-status").textContent;
  expect(opening()).toBe("Failed");
  expect(Object.entries(JSON.parse(read("summary.json")))[0]).toMatchObject([
    "gate",
    { state: "failed", checks: [{ state: "passed" }, { state: "failed" }], difference: { broke: 15 } },
  ]);
  expect(elementsOf(read("junit.xml"))[0]).toMatchObject({ tests: "2", failures: "1", errors: "0" });
  expect(read("gate.md")).toContain("Replied `No. <script>alert(1)</script> '@team'`;");
  const { document } = parseHTML(read("comparison.html"));
  expect(document.querySelectorAll("script")).toHaveLength(0);
  expect(document.querySelector("td.wrong").textContent).toContain(MARKUP);

  const compared = await run("compare good bad --margin 0.02 --json");
  expect(JSON.parse(compared.stdout)).toMatchObject({ outcome: "OUTCOME_WORSE", difference: { broke: 15, mended: 0 } });
  expect((await run("gate bad --min-drop 0.6")).code).toBe(0);
  expect([opening(), JSON.parse(read("summary.json")).usage.calls]).toEqual(["Passed", 60]);
});

test("a topic's name stays text in XML and Markdown, and what is unmeasured is an error", () => {
  const name = 'a | <b> & "c"\u0000\n\ud800 [d](e)';
  const result = create(GateResultSchema, { checks: [{ name, state: GateState.UNMEASURED, message: name }] });
  const hunt = create(HuntSchema, { manifest: { settings: { target: "<t>" } } });
  const elements = elementsOf(gateJunit(result, hunt));
  expect(elements[0]).toMatchObject({ failures: "0", errors: "1" });
  expect(elements.at(-1)).toMatchObject({ tag: "error", message: 'a | <b> & "c" \ufffd [d](e)' });
  const row = gateMarkdown(result, create(SummarySchema, { hunt, total: {} }))
    .split("\n")
    .at(-2);
  expect(row.replace(/\\./g, "").match(/[|<>[\]]/g)).toEqual(["|", "|", "|", "|"]);
});

test("the config declares schedules and webhooks, and names what is wrong with them", async () => {
  const nightly = "cron: 30 2 * * *, timeZone: Europe/Berlin, target: app";
  const limits = "min-topic-accuracy: { people: 0.7 }, budget-calls: 50";
  expect(
    declaredSchedules(await config(`schedules: { nightly: { ${nightly}, suite: core, ${limits} } }`)),
  ).toMatchObject([
    {
      timeZone: "Europe/Berlin",
      budget: { calls: 50 },
      settings: { suite: "core", gate: { minTopicAccuracy: { people: 0.7 } } },
    },
  ]);
  const declare = async (yaml) => {
    const read = await config(yaml);
    return [declaredSchedules(read), declaredWebhooks(read)];
  };
  await expect(declare(`schedules: { nightly: { ${nightly} } }`)).rejects.toThrow(
    "schedules.nightly.graph or suite is required",
  );
  await expect(declare(`schedules: { nightly: { ${nightly}, suite: core, rounds: 3 } }`)).rejects.toThrow(
    "schedules.nightly.rounds",
  );
  const hook = `webhooks: { team: { url: "${receiver.url}", secret-env: HOOK_SECRET } }`;
  await expect(declare(hook)).rejects.toThrow("HOOK_SECRET, which is not set");
  vi.stubEnv("HOOK_SECRET", "hunter2");
  await expect(declare(hook)).rejects.toThrow(/^(?!.*hunter2).*at least 24 bytes/);
  vi.unstubAllEnvs();
});

test("a schedule can name the starter graph before anything has stored it", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "config.yaml"), `targets: { app: { base-url: "${receiver.url}", model: any } }`);
  const flags = ["--config=config.yaml", "--cron=0 6 * * mon", "--target=app", "--graph=starter"];
  const { code, stdout } = await halluhunter(cwd, ["schedule", "set", "weekly", ...flags]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("The schedule weekly fires next")]);
});
