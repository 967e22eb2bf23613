// A question is still valid on a new version of its graph if this digest is unchanged there.
import { hash } from "node:crypto";
import { falsehoodTest } from "../../../libs/fairness/falsehood.ts";
import { follow } from "../../../libs/fairness/paths.ts";
import { isOpenEnded } from "../../../libs/kinds/index.ts";
import { Ask, type Question } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { findChain, nodesOf, relationsOf } from "../chains/chain.ts";
import { resemblesRealName } from "../chains/invent.ts";
import type { Study } from "../chains/study.ts";
import { timeOf } from "../chains/time.ts";

/** Hashes everything that could make the expected answer wrong, or another one right. Empty if a fact is gone. */
export function digestQuestion(study: Study, { facts, type, ask, candidates, premise }: Question): string {
  const { graph, names } = study;
  const chain = findChain(graph, facts);
  if (!chain) return "";
  const nodes = nodesOf(graph, chain);
  const relations = relationsOf(graph, chain);
  const backwards = ask === Ask.SUBJECT;
  const [given, answer] = backwards ? [nodes.at(-1)!, nodes[0]!] : [nodes[0]!, nodes.at(-1)!];
  const ids = (places: Iterable<number>): string[] => [...places].map((place) => graph.node(place).id).sort();
  const answers = follow(study, given, relations, backwards)?.at(-1) ?? new Set([answer]);
  const { id, aliases, literal } = graph.node(answer);

  const isFalse = falsehoodTest(study, {
    nodes,
    relations,
    end: backwards ? "subject" : "object",
    answers,
    open: false,
  });
  const doubted = candidates.filter((candidate) => {
    const place = candidate === id ? undefined : graph.findNode(candidate, literal?.kind);
    return place !== undefined && !isFalse(place);
  });
  const dependencies = [
    [given, answer].map((place) => graph.node(place).label),
    names.namesakesOf(given).length > 0,
    chain.map((fact) => [timeOf(graph.qualifiersOf(fact)), graph.qualifiersOf(fact).known === "some"]),
    follow(study, nodes[0]!, relations)?.slice(0, -1).map(ids),
    // A new true answer matters only to an open-ended question, or to one that shows it as a wrong option.
    isOpenEnded({ type }) ? [ids(answers), aliases.toSorted(), literal] : doubted,
    ...(premise ? [doubted, premise.invented && resemblesRealName(graph, premise.text)] : []),
  ];
  return hash("sha256", JSON.stringify(dependencies)).slice(0, 16);
}
