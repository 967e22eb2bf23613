// The last step of an import: leaves out private relations, and private values wherever they stand.
import { getOrAdd } from "../../../../libs/collections.ts";
import { invalid, quote } from "../../../../libs/errors.ts";
import type { Node, Relation } from "../../graph/content.ts";
import { isIdentifier } from "../../graph/labels.ts";
import type { ImportJob } from "../job.ts";
import { isPrice, isPrivateValue, isPublicLine, whyPrivate } from "./detect.ts";
import { among, columnsNamedIn } from "./screen.ts";

const SAMPLE = 200;

const nameOf = ({ id, label }: Relation): string => label || id;

export function screenFacts({ builder, screen, options, headings }: ImportJob): void {
  const { mapping, columnRelations, withheldNames } = screen;
  const samples = new Map<Relation, string[]>();
  builder.eachFact((_, relation, object) => {
    const sample = getOrAdd(samples, relation, () => []);
    if (sample.length < SAMPLE) sample.push(object.literal?.value ?? object.label);
  });
  const relations = [...samples.keys()].filter(({ id }) => !columnRelations.has(id));
  const exists = among(relations.map(nameOf));
  const listed = [...(mapping["leave-out"] ?? []), ...(mapping.send ?? [])];
  const unknown = headings.length === 0 && !options.mapping?.stored && listed.find((name) => !exists(name));
  if (unknown) throw invalid(`${options.mapping!.name} names ${quote(unknown)}, but no relation has that label.`);

  // What Wikidata says is public, and an export was screened when its graph was first imported.
  const isPublic = (relation: Relation): boolean => !!screen.exported || isIdentifier(relation.id);
  const besidePrice = relations.some(({ label }) => isPrice(label));
  const looks = new Map(
    relations.map((each) => [
      nameOf(each),
      isPublic(each) ? undefined : whyPrivate(each.label, samples.get(each)!, besidePrice),
    ]),
  );
  const reasons = screen.judge([...looks.keys()], (name) => looks.get(name));
  for (const name of looks.keys()) {
    if (reasons.has(name)) screen.leftOut.set(name, reasons.get(name)!);
    else screen.sent.push(name);
  }

  const isNamed = among(columnsNamedIn(mapping));
  const dropped = new Set(relations.filter((each) => reasons.has(nameOf(each))));
  const checked = new Set<Relation>();
  for (const [each, sample] of samples) {
    const allowed =
      columnRelations.get(each.id) ?? (isPublic(each) || isNamed(nameOf(each)) || isPublicLine(each.label, sample));
    if (!allowed) checked.add(each);
  }
  if (dropped.size + checked.size + columnRelations.size === 0) return;
  const known = new Map<Node, boolean>();
  const isPrivate = (node: Node): boolean =>
    getOrAdd(known, node, () => {
      if (node.literal) return node.literal.kind === "text" && isPrivateValue(node.literal.value);
      if (screen.privateNames) return false;
      if (isPrivateValue(node.description)) node.description = "";
      if (node.aliases.some(isPrivateValue)) node.aliases = node.aliases.filter((alias) => !isPrivateValue(alias));
      return isPrivateValue(node.label);
    });
  withheldNames.delete("");
  builder.dropFacts((subject, relation, object) => {
    if (dropped.has(relation)) return "fact of a relation that is left out";
    if (withheldNames.has(object.literal?.value ?? object.label)) return "mention of a row that is kept back";
    // Allowing a column's values does not allow those of the columns that name its rows.
    const looksPrivate = checked.has(relation)
      ? isPrivate(subject) || isPrivate(object)
      : columnRelations.has(relation.id) && isPrivate(subject);
    return looksPrivate ? "value that looks like a secret or personal data" : undefined;
  });
}
