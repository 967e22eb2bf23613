// Which fields of the public API hold the name of something that a project owns or is granted.
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { getOrAdd } from "../../../libs/collections.ts";

/** A "graph" is the project's own or shared with it. A "target" is the operator's, and is only checked. */
export type NameKind = "own" | "graph" | "target";

/** A text field with one of these names holds that kind of name, in any message. */
const BY_FIELD: Record<string, NameKind> = { hunt_id: "own", suite: "own", baseline: "own", graph: "graph" };

/** The other fields, and the exceptions. A test fails when a request gains a field that looks like a name and is not here. */
const BY_MESSAGE: Record<NameKind, string> = {
  own: `
    CreateKeyRequest.name RevokeKeyRequest.name Key.name
    StartHuntRequest.id StartHuntRequest.rewrites_from GetHuntRequest.id WatchHuntRequest.id PauseHuntRequest.id
    ResumeHuntRequest.id CancelHuntRequest.id RejudgeHuntRequest.id DeleteHuntRequest.id DeleteOldHuntsResponse.id
    Hunt.id Manifest.earlier_hunts CompareHuntsRequest.a CompareHuntsRequest.b
    CreateSuiteRequest.name GetSuiteRequest.name ExportSuiteRequest.name DeleteSuiteRequest.name SuiteLabel.name
    ApproveBaselineRequest.name DeleteBaselineRequest.name Baseline.name
    Schedule.name DeleteScheduleRequest.name ScheduleStatus.last_hunt_id
    ImportGraphRequest.name ImportSourceRequest.name GetImportProgressRequest.name Graph.name
    ShareGraphRequest.graph DeleteGraphRequest.graph DeleteGraphResponse.deleted`,
  graph: "DiffGraphsRequest.before DiffGraphsRequest.after DiffGraphsResponse.before DiffGraphsResponse.after",
  target:
    "HuntSettings.target JudgeSettings.model QuestionSettings.rewriter FileOptions.reader CheckRequest.judge_model",
};

const LISTED = new Map(
  Object.entries(BY_MESSAGE).flatMap(([kind, fields]) =>
    fields
      .trim()
      .split(/\s+/)
      .map((field) => [field, kind as NameKind]),
  ),
);

export const nameKindOf = ({ parent, name, scalar }: DescField): NameKind | undefined =>
  scalar === ScalarType.STRING ? (LISTED.get(`${parent.name}.${name}`) ?? BY_FIELD[name]) : undefined;

const fieldsWithNames = new Map<DescMessage, DescField[]>();

function holdsName(field: DescField, seen = new Set<DescMessage>()): boolean {
  if (!field.message || seen.has(field.message)) return nameKindOf(field) !== undefined;
  seen.add(field.message);
  return field.message.fields.some((each) => holdsName(each, seen));
}

export type Rename = (name: string, kind: NameKind, field: DescField) => string;

/** The message with each name replaced. Parts that hold no name are shared with it, and it is not changed. */
export function withNames<Message extends object>(schema: DescMessage, message: Message, rename: Rename): Message {
  const fields = getOrAdd(fieldsWithNames, schema, () => schema.fields.filter((field) => holdsName(field)));
  if (fields.length === 0) return message;
  const copy = { ...message } as Record<string, unknown>;
  for (const field of fields) {
    const one = (value: unknown): unknown =>
      value &&
      (field.message ? withNames(field.message, value, rename) : rename(value as string, nameKindOf(field)!, field));
    const key = (field.oneof ?? field).localName;
    const held = copy[key] as { case?: string; value?: unknown } | undefined;
    if (!held || (field.oneof && held.case !== field.localName)) continue;
    if (field.oneof) copy[key] = { ...held, value: one(held.value) };
    else copy[key] = Array.isArray(held) ? held.map(one) : one(held);
  }
  return copy as Message;
}
