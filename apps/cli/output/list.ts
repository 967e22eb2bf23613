import { type DescMessage, type MessageShape, toJson } from "@bufbuild/protobuf";
import { oneLine, print, table } from "../../runtime/terminal.ts";

/** A message on one line, in the JSON form of the HTTP API. */
export const jsonOf = <Desc extends DescMessage>(schema: Desc, message: MessageShape<Desc>): string =>
  JSON.stringify(toJson(schema, message, { alwaysEmitImplicit: true }));

export function printList<Desc extends DescMessage>(
  schema: Desc,
  items: MessageShape<Desc>[],
  json: boolean | undefined,
  columns: Record<string, (item: MessageShape<Desc>) => string>,
): Promise<void> {
  if (json) return print(`[${items.map((item) => jsonOf(schema, item)).join(",")}]\n`);
  const rows = items.map((item) => Object.values(columns).map((cell) => oneLine(cell(item), 200) || "–"));
  return print(table([Object.keys(columns), ...rows]));
}
