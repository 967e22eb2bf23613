import { addCount, sum } from "../../../../libs/collections.ts";
import type { Context } from "../../hunt/context.ts";
import { type Run, unasked } from "../comparing/answers.ts";
import { pairingId } from "../comparing/pairs.ts";
import { Suites } from "../suites/store.ts";
import type { Unasked } from "./checks.ts";

/** A run keeps only the number of the questions that it did not ask. Their topics are in its suite. */
export async function readUnasked({ tables }: Context, run: Run): Promise<Unasked> {
  const total = sum(Object.values(unasked(run)));
  const changed = unasked(run)["the graph has changed"] ?? 0;
  const label = run.hunt.manifest!.suite;
  const suites = new Suites(tables);
  const suite = total > 0 ? await suites.find(label!.name) : undefined;
  // Once the suite is gone, they may have been in any topic.
  if (!suite || suite.label!.version !== label!.version) return { total, changed, inTopics: () => total };
  const byTopic = Object.create(null) as Record<string, number>;
  for await (const page of suites.questions(suite)) {
    for (const question of page) if (!run.answers.has(pairingId(question))) addCount(byTopic, question.topic);
  }
  return { total, changed, inTopics: (topics) => sum(topics.map((topic) => byTopic[topic] ?? 0)) };
}
