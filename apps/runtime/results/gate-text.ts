import { gateStates, suiteCaveat } from "../../../libs/domain/regression.ts";
import type { Comparison } from "../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import type { GateCheck, GateResult } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Hunt } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { GateState } from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { Summary } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { number } from "../../../libs/text/prose.ts";
import { GATE_TITLES, gateNotes } from "../../console/compare/wording.ts";
import { expectedText, replyParts } from "../../console/format.ts";
import { leadOf, rankedLine } from "../../console/lead.ts";
import { oneLine } from "../terminal.ts";

const MAX_SENTENCE = 1000;
const EXAMPLES = 10;

export function gateText(result: GateResult): string {
  const checks = result.checks.map(
    ({ state, message }) => `  ${gateStates.word(state)}: ${oneLine(message, MAX_SENTENCE)}`,
  );
  const notes = gateNotes(result).map((note) => `  ${oneLine(note, MAX_SENTENCE)}`);
  return `${[`${GATE_TITLES[result.state]}.`, ...checks, ...notes].join("\n")}\n`;
}

const xml = (text: string): string =>
  oneLine(text, MAX_SENTENCE)
    .toWellFormed()
    .replace(/[\ufffe\uffff]/g, "")
    .replace(/[<>&"]/g, (char) => `&#${char.charCodeAt(0)};`);

/** One test case for each check. One that could not be measured is an error, because a skip would look like a pass. */
export function gateJunit({ checks }: GateResult, { id, manifest }: Hunt): string {
  const count = (state: GateState): number => checks.filter((check) => check.state === state).length;
  const counts = `tests="${checks.length}" failures="${count(GateState.FAILED)}" errors="${count(GateState.UNMEASURED)}"`;
  const target = xml(manifest!.settings!.target);
  const properties = {
    hunt: id,
    model: manifest!.targetModel,
    graph: manifest!.settings!.graph,
    suite: manifest!.suite?.name,
  };
  const cases = checks.flatMap(({ name, state, message }) => {
    const tag = state === GateState.FAILED ? "failure" : "error";
    return [
      `    <testcase classname="halluhunter.${target}" name="${xml(name)}">`,
      state === GateState.PASSED
        ? `      <system-out>${xml(message)}</system-out>`
        : `      <${tag} type="${gateStates.word(state)}" message="${xml(message)}">${xml(message)}</${tag}>`,
      "    </testcase>",
    ];
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="halluhunter" ${counts}>`,
    `  <testsuite name="halluhunter.${target}" ${counts}>`,
    "    <properties>",
    ...Object.entries(properties).flatMap(([name, value]) =>
      value ? `      <property name="${name}" value="${xml(value)}"/>` : [],
    ),
    "    </properties>",
    ...cases,
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

const prose = (text: string): string => oneLine(text, MAX_SENTENCE).replace(/[\\`*_[\]<>|#!~&@$]/g, "\\$&");

/** In a code span a reply can neither mention a person nor show an image. */
const code = (text: string): string => `\`${oneLine(text, 200).replaceAll("`", "'") || " "}\``;

function brokenList({ broke, difference }: Comparison): string {
  const items = broke.slice(0, EXAMPLES).map(({ b }) => {
    const { question } = b!;
    return `- ${code(question!.text)}\n  Replied ${code(replyParts(b!, 200).join(""))}; expected ${code(expectedText(question!))}.`;
  });
  const title = `What broke: ${items.length < difference!.broke ? `${items.length} of ` : ""}${number(difference!.broke)}`;
  return `<details><summary>${title}</summary>\n\n${items.join("\n")}\n\n</details>`;
}

function ruleList({ name, facts }: GateCheck): string {
  const items = facts.map((fact) => `- ${code(fact)}`).join("\n");
  return items && `<details><summary>What broke ${xml(name)}</summary>\n\n${items}\n\n</details>`;
}

export function gateMarkdown(result: GateResult, summary: Summary, comparison?: Comparison): string {
  const { id, manifest } = summary.hunt!;
  const { verdict, sentences, problems, rest } = leadOf(summary, result);
  const { suite, targetModel, settings } = manifest!;
  const rows = result.checks.map(({ name, state, message }) => {
    const word = gateStates.word(state);
    return `| ${prose(name)} | ${state === GateState.PASSED ? word : `**${word}**`} | ${prose(message)} |`;
  });
  const paragraphs = [
    `### HalluHunter: ${GATE_TITLES[result.state].toLowerCase()}`,
    `**${prose(verdict)}** ${sentences.map(prose).join(" ")}`,
    problems.map((problem) => `- ${prose(rankedLine(problem))}`).join("\n"),
    prose(rest),
    `${code(targetModel)} on ${suite ? `the suite ${code(suite.name)}` : "round 0"}, graph ${code(settings!.graph)}, hunt ${code(id)}. Every finding is in \`report.html\`, beside this file.`,
    ["| Check | Result | Found |", "| --- | --- | --- |", ...rows].join("\n"),
    ...[...gateNotes(result), suiteCaveat(suite) ?? ""].map(prose),
    ...result.checks.map(ruleList),
    comparison?.broke.length ? brokenList(comparison) : "",
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
