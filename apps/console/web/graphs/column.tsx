import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { TableColumn } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { Dialog, Input, Select } from "../ui/form.tsx";
import { choicesOf, LiveFields, Toggle } from "../ui/live.tsx";
import { columnIn, type Edit, isOn, type Mapping, setColumn, switchColumn } from "./mapping.ts";

const ROLES: Record<string, string> = {
  ...{ name: "names the row", key: "the row's id", alias: "other names", description: "describes the row" },
  ...{ "valid-from": "valid from", "valid-until": "valid until", unit: "a unit" },
};
const KINDS = choicesOf({ entity: "A name", text: "Text", quantity: "A number", date: "A date" });
const LISTS = choicesOf({ "": "Guess", false: "One", true: "Several" });
const BY_MAPPING = "the mapping leaves it out";

interface ColumnProps {
  column: TableColumn;
  mapping: Mapping;
  onEdit(edit: Edit): void;
}

function parsed(key: string, value: string): string | number | boolean {
  if (value && key === "weight") return Number(value);
  return value && ["critical", "list"].includes(key) ? value === "true" : value;
}

function Settings({ column, mapping, onEdit }: ColumnProps): JSX.Element {
  const { heading, question } = column;
  const given = columnIn(mapping, heading);
  const onSet = (key: string, value: string): void => onEdit(setColumn(heading, key, parsed(key, value)));
  return (
    <>
      <LiveFields class="weigh" onSet={onSet}>
        <label>
          Weight
          <input
            {...{ type: "number", name: "weight", min: 0.001, max: 1000, step: "any" }}
            aria-label={`Weight of ${heading}`}
            defaultValue={String(given.weight ?? column.weight)}
          />
        </label>
        <label>
          <input
            type="checkbox"
            name="critical"
            aria-label={`${heading} is critical`}
            checked={given.critical ?? column.critical}
          />
          Critical
        </label>
      </LiveFields>
      <details>
        <summary>
          <span class="question">{question?.text ?? "No fair question was found for it."}</span>{" "}
          <span class="edit">Reword</span>
        </summary>
        <LiveFields class="form" onSet={onSet}>
          <Input
            label="Your own wording"
            name="wording"
            start={given.wording?.object}
            maxLength={500}
            pattern="[^\{\}]*\{subject\}[^\{\}]*"
            placeholder={`What is the ${column.relation} of {subject}?`}
            hint="Write {subject} once, where the row's name goes."
          />
          <div class="fields tight">
            <Input label="Called" name="relation" start={given.relation ?? column.relation} />
            <Select label="Kind of value" name="kind" choices={KINDS} start={given.kind ?? column.kind} />
            <Input label="Unit" name="unit" start={given.unit ?? column.unit} />
            <Select label="Values in a cell" name="list" choices={LISTS} start={String(given.list ?? "")} />
          </div>
        </LiveFields>
      </details>
    </>
  );
}

export function ColumnRow(props: ColumnProps): JSX.Element {
  const { column, mapping, onEdit } = props;
  const { heading, role } = column;
  // The server withholds whatever the mapping leaves out, so only its first word tells whether a column is private.
  const first = useRef(column);
  if (column.private && column.reason !== BY_MAPPING) first.current = column;
  const { private: isPrivate, reason } = first.current;
  const samples = column.samples.length > 0 ? column.samples : first.current.samples;
  const [confirming, setConfirming] = useState(false);
  const on = isOn(column, mapping);
  const onSwitch = (to: boolean): void =>
    to && isPrivate ? setConfirming(true) : onEdit(switchColumn(heading, to ? "on" : "off"));
  return (
    <li class={on ? "column" : "column off"}>
      {role === "name" ? <span /> : <Toggle label={`Use ${heading}`} on={on} onSwitch={onSwitch} />}
      <div class="about">
        <b>{heading}</b> {on && ROLES[role] && <span class="badge info">{ROLES[role]}</span>}{" "}
        {isPrivate && reason !== BY_MAPPING && (
          <span class="badge warning">{on ? "private, but sent" : "private"}</span>
        )}
        {samples.length > 0 && <small class="samples">{samples.join(" · ")}</small>}
        {!on && <small>{reason ? `Left out: ${reason}.` : "Switched off."}</small>}
      </div>
      {on && column.relation && <Settings {...props} />}
      {confirming && (
        <Dialog
          title={`Send ${heading} to targets?`}
          confirm="Send this column"
          dismiss="Keep it out"
          danger
          onClose={() => setConfirming(false)}
          onSend={() => {
            setConfirming(false);
            onEdit(switchColumn(heading, "confirmed"));
          }}
        >
          <p class="soft">
            It was left out: {reason}. Its values would appear in questions, so every model that is asked would see
            them, and so would anyone who reads a report.
          </p>
        </Dialog>
      )}
    </li>
  );
}
