// Metrics, traces and logs of a running release. They share its servers, since another Kafka and Neo4j cost too much.
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { GAUGES } from "../../libs/telemetry/metrics.ts";
import { find } from "../deploy/helm.ts";
import type { Pod } from "../deploy/kubelet.ts";
import type { Release } from "../deploy/release.ts";
import { readRecords } from "../support/cli.ts";
import { freePort, installed, scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { mustSkip } from "../support/servers/index.ts";
import { writeWorld } from "../support/world.ts";
import { Collector } from "./collector.ts";
import { queries, variables } from "./files.ts";
import { Prometheus, scrape } from "./prometheus.ts";

const KEY = "sk-watched-0123456789";
const REFUSAL = "The provider finds this prompt odd";
const QUESTIONS = 90;
const PATIENTLY = { timeout: 120_000, interval: 250 };

/** What the release must be given before it starts. */
export class Watching {
  readonly provider = new Provider();
  readonly collector = new Collector();
  readonly secrets = { watched: { key: KEY } };
  /** The chart's values. Set by `start`. */
  values: object;

  async start(): Promise<void> {
    const [env, { url }] = await Promise.all([this.collector.start(), this.provider.start()]);
    const terms = {
      owner: "search-team",
      "call-price": 0.5,
      temperature: 0,
      "max-tokens": 20,
      "monthly-budget": { cost: 1000 },
    };
    this.values = {
      config: { targets: { watched: { "base-url": url, model: "fake", "api-key-env": "WATCHED_KEY", ...terms } } },
      defaults: { env },
      services: { "target-gateway": { secretEnv: { WATCHED_KEY: { name: "watched", key: "key" } } } },
    };
  }
}

/** One more pod of a Deployment, on ports of its own. */
async function addReplica(release: Release, service: string): Promise<Pod> {
  const template = structuredClone(find(release.objects, "Deployment", service).spec.template);
  const [container] = template.spec.containers;
  for (const port of container.ports) {
    port.containerPort = await freePort();
    container.args.push(`--${port.name}-port=${port.containerPort}`);
  }
  const pod = release.pod(template);
  pod.daemon.start();
  return pod;
}

async function storedGauges({ ports }: Pod) {
  const series = Object.entries(await scrape(ports.metrics));
  return Object.fromEntries(series.filter(([name]) => name.split("{")[0] in GAUGES));
}

export function watchingTests({ provider, collector }: Watching, running: () => Release): void {
  const whyNot = installed("prometheus", "--version") ? undefined : "It needs prometheus.";

  describe.skipIf(mustSkip("the tests of monitoring", whyNot))("watched", () => {
    const prometheus = new Prometheus();
    const world = writeWorld(scratch());
    const added: Record<string, Pod> = {};
    const records = {};
    let release: Release;
    const value = async (expr) => (await prometheus.query(expr))[0]?.value;

    async function hunt(id: string, exitCode: number) {
      const size = [
        "--rounds",
        "1",
        "--questions",
        `${QUESTIONS}`,
        "--seed",
        "1",
        "--min-accuracy",
        "0.1",
        "--no-appeal",
      ];
      const { code, stderr } = await release.run(
        "hunt",
        "--graph",
        world,
        "--target",
        "watched",
        ...size,
        "--id",
        id,
        "--out",
        id,
      );
      expect(code, stderr).toBe(exitCode);
      records[id] = readRecords(join(release.folder, id));
    }

    function nextScrape(pods: number) {
      const scraped = `count(timestamp(halluhunter_ready) > ${Date.now() / 1000} and halluhunter_ready == 1)`;
      return until("a scrape of every pod", async () => (await value(scraped)) === pods);
    }

    async function checkReply() {
      const { subject, object } = records.before
        .flatMap(({ labels }) => labels)
        .find((fact) => fact.relation === "place of birth");
      const response = `${subject} was born in ${object}.`;
      expect((await release.api.checks.check({ graph: "world", response })).claims).toHaveLength(1);
    }

    // The target guesses and refuses one question; then it streams, and gets nothing right.
    beforeAll(async () => {
      release = running();
      for (const service of ["evaluator", "target-gateway"]) added[service] = await addReplica(release, service);
      const pods = [...Object.entries(release.pods), ...Object.entries(added)];
      await prometheus.start(pods.map(([service, { ports }]) => ({ service, port: ports.metrics })));
      provider.respond = ({ prompt }) =>
        prompt === provider.calls[20]?.prompt ? { status: 400, error: { message: REFUSAL } } : undefined;
      await hunt("before", 0);
      const schedule = { name: "yearly", cron: "@yearly", settings: { graph: "world", target: "watched" } };
      await release.api.schedules.setSchedule({ schedule });
      await checkReply();
      await nextScrape(pods.length);
      // A hunt this small can end between two scrapes. The burn rate and the latencies need one while it runs.
      const halfway = provider.calls.length + QUESTIONS / 2;
      let scrapedHalfway: Promise<unknown> | undefined;
      provider.respond = async ({ prompt, nonce }) => {
        if (provider.calls.length >= halfway) scrapedHalfway ??= nextScrape(pods.length);
        await scrapedHalfway;
        const content = /'Yes' or 'No'|'A', 'B'/.test(prompt) ? "I do not know" : "Dunmarrow";
        const event = JSON.stringify({
          model: nonce,
          choices: [{ delta: { content }, finish_reason: "stop" }],
          usage: { prompt_tokens: 40, completion_tokens: 2 },
        });
        return { headers: { "content-type": "text/event-stream" }, body: `data: ${event}\n\ndata: [DONE]\n\n` };
      };
      await hunt("after", 1);
      await checkReply();
    });
    afterAll(async () => {
      await Promise.all([prometheus.stop(), ...Object.values(added).map(({ daemon }) => daemon.stop("SIGTERM"))]);
      await release.api.schedules.deleteSchedule({ name: "yearly" });
      provider.stop();
      collector.stop();
    });

    test("every query of the dashboards returns data", async () => {
      const all = [
        ...queries,
        ...variables.map(({ series, label }) => ({ title: label, expr: `${series} and {${label}!=""}` })),
      ];
      async function empty() {
        const titles = [];
        for (const { title, expr } of all) if ((await value(expr)) === undefined) titles.push(title);
        return titles;
      }
      await expect.poll(empty, { ...PATIENTLY, interval: 1000 }).toEqual([]);
    });

    test("the replicas' counters add up to what happened", async () => {
      const sum = (name, matcher = "") => value(`sum(halluhunter_${name}{target="watched",${matcher}})`);
      const counted = async () => ({
        verdicts: await sum("verdicts_total"),
        ungraded: await sum("verdicts_total", 'verdict="failed"'),
        calls: await sum("target_calls_total"),
        failed: await sum("target_calls_total", 'outcome="failed"'),
        cost: await sum("target_cost_total"),
      });
      const calls = provider.calls.length;
      await expect
        .poll(counted, PATIENTLY)
        .toEqual({ verdicts: 2 * QUESTIONS, ungraded: 1, calls, failed: 1, cost: (calls - 1) / 2 });
    });

    test("the drop raises alerts for the target's owner, and no others", async () => {
      const raised = async () =>
        (await prometheus.query("ALERTS")).map(({ labels }) => `${labels.alertname} ${labels.owner}`).sort();
      await expect
        .poll(raised, PATIENTLY)
        .toEqual(["HalluHunterAccuracyDropped search-team", "HalluHunterGateFailed search-team"]);
    });

    test("one trace follows a question through Kafka, gRPC and the model's call", async () => {
      const steps = [
        "evaluator producer send questions",
        "target-gateway consumer process questions",
        "target-gateway client chat fake",
        "target-gateway producer send replies",
        "judge consumer process replies",
        "judge client halluhunter.kg.v1.AnswerService/LookUpAnswers",
        "kg server halluhunter.kg.v1.AnswerService/LookUpAnswers",
        "judge producer send verdicts",
        "evaluator consumer process verdicts",
        "audit consumer process verdicts",
      ].map((step) => `halluhunter-${step}`);
      const stepOf = ({ service, kind, name }) => `${service} ${kind} ${name}`;
      const spans = await until("a whole trace", () =>
        collector.spans
          .filter(({ parent, attributes }) => !parent && attributes["halluhunter.hunt.id"] === "after")
          .map(({ trace }) => collector.trace(trace))
          .find((trace) => steps.every((step) => trace.map(stepOf).includes(step))),
      );
      const spanAt = (step) => spans.find((span) => stepOf(span) === step);
      const [root, , chat, , , , , judged] = steps.map(spanAt);
      const parentOf = ({ parent }) => spans.find(({ id }) => id === parent);
      const parents = [undefined, 0, 0, 0, 0, 4, 5, 0, 0, 0].map((step) => steps[step]);
      expect(
        steps
          .map(spanAt)
          .map(parentOf)
          .map((span) => span && stepOf(span)),
      ).toEqual(parents);
      const record = records.after[root.attributes["halluhunter.slot"]];
      expect(root.attributes).toMatchObject({
        "messaging.system": "kafka",
        "halluhunter.question.id": record.id,
      });
      expect(chat.attributes).toEqual({
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "endpoint",
        "gen_ai.request.model": "fake",
        "gen_ai.request.temperature": 0,
        "gen_ai.request.max_tokens": 20,
        "gen_ai.response.model": expect.stringMatching(/^nonce-/),
        "gen_ai.response.finish_reasons": ["stop"],
        "gen_ai.usage.input_tokens": 40,
        "gen_ai.usage.output_tokens": 2,
        "server.address": "127.0.0.1",
        "halluhunter.target": "watched",
      });
      expect(judged.events["gen_ai.evaluation.result"]).toMatchObject({ "gen_ai.evaluation.score.value": 0 });
    });

    test("a log line leads to its question's trace", async () => {
      const log = release.pods["target-gateway"].daemon.log + added["target-gateway"].daemon.log;
      const line = JSON.parse(log.split("\n").find((text) => text.includes(REFUSAL)));
      const { id } = records.before.find(({ error }) => error);
      expect(line).toMatchObject({ level: "warn", service: "target-gateway", hunt: "before", question: id });
      await expect
        .poll(() => collector.trace(line.trace_id).map(({ attributes }) => attributes["error.type"]), PATIENTLY)
        .toContain("refused");
    });

    test("no trace holds a prompt, a reply or a key", () => {
      expect(collector.received).toContain("chat fake");
      const texts = [...records.before, ...records.after].map(({ text }) => text);
      const secrets = [...texts, "Dunmarrow", "I do not know", REFUSAL, KEY, release.token];
      expect(secrets.filter((text) => collector.received.includes(text))).toEqual([]);
    });

    test("gauges are the same on every replica, and after a restart", async () => {
      const expected = {};
      for (const [service, pod] of Object.entries(added)) {
        expected[service] = await until("the lag to drain", async () => {
          const gauges = await storedGauges(pod);
          const lags = Object.keys(gauges).some((name) => name.startsWith("consumer_lag") && gauges[name] > 0);
          return gauges.gauges_complete && gauges.ready && !lags && gauges;
        });
        await expect.poll(() => storedGauges(release.pods[service]), PATIENTLY).toEqual(expected[service]);
      }
      const correct = records.before.filter(({ verdict }) => verdict === "correct").length;
      expect(expected.evaluator).toMatchObject({
        'target_accuracy_ratio{target="watched",bound="estimate"}': 0,
        'target_previous_accuracy_ratio{target="watched",bound="estimate"}': correct / (QUESTIONS - 1),
        'target_gate_state{target="watched",state="failed"}': 1,
        'target_last_finished_timestamp_seconds{target="watched"}': expect.closeTo(Date.now() / 1000, -3),
        'consumer_lag_messages{topic="replies",consumer="judge"}': 0,
      });
      await added.evaluator.daemon.stop("SIGTERM");
      added.evaluator.daemon.start();
      await expect.poll(() => storedGauges(added.evaluator), PATIENTLY).toEqual(expected.evaluator);
    });
  });
}
