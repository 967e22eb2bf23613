import type { JSX } from "preact";
import type { LeftOut, TableGuess } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { counted } from "../../../../libs/text/prose.ts";
import { Input, Select } from "../ui/form.tsx";
import { choicesOf, LiveFields, Toggle, Unfolding } from "../ui/live.tsx";
import { ColumnRow } from "./column.tsx";
import { type Edit, isOn, type Mapping, setField } from "./mapping.ts";

const SHAPES = {
  plain: "a thing in each row",
  sideways: "a thing in each column",
  variants: "variants below their product",
  outline: "a first column written only where it changes",
  sections: "rows under section titles",
  options: "pairs of name and value columns",
  attributes: "a row for each attribute",
  groups: "groups of columns",
  qualified: "a row for each region or the like",
};
const SHAPE_CHOICES = Object.entries(SHAPES).map(([value, text]) => ({ value, label: `${value}: ${text}` }));

interface TableProps {
  /** Its entry among several tables. */
  title: LeftOut | undefined;
  /** Undefined if the import stopped before it found the columns. */
  guess: TableGuess | undefined;
  mapping: Mapping;
  /** Whether the import stopped, or asks for another name. */
  hasTrouble: boolean;
  onEdit(edit: Edit): void;
}

function Naming({ hasTrouble, guess, mapping, onEdit }: TableProps & { guess: TableGuess }): JSX.Element {
  const listed = Array.isArray(mapping.name) ? mapping.name : [];
  const used = guess.columns.filter(({ role }) => role === "name").map(({ heading }) => heading);
  const chosen = listed.length > 1 ? listed : [...new Set([...listed, ...used])];
  const choose = (heading: string, on: boolean): void =>
    onEdit(setField("name", on ? [...chosen, heading] : chosen.filter((each) => each !== heading)));
  return (
    <>
      {guess.examples.length > 0 && (
        <p class="examples">
          <span class="soft">A row is named like</span>
          {guess.examples.map((example) => (
            <q key={example}>{example}</q>
          ))}
        </p>
      )}
      <Unfolding title="Change how a row is named" open={guess.examples.length === 0 || hasTrouble}>
        <fieldset class="field">
          <legend>Columns that name a row</legend>
          <div class="chips">
            {guess.columns
              .filter((column) => column.filled > 0 && (!column.private || isOn(column, mapping)))
              .map(({ heading }) => (
                <label key={heading}>
                  <input
                    type="checkbox"
                    checked={chosen.includes(heading)}
                    onChange={({ currentTarget }) => choose(heading, currentTarget.checked)}
                  />
                  {heading}
                </label>
              ))}
          </div>
          <small>As a customer would name it. If you choose only one, others are added where rows share a name.</small>
        </fieldset>
      </Unfolding>
    </>
  );
}

function MoreFields({ guess, mapping, onEdit }: TableProps): JSX.Element {
  const columns = [
    { value: "", label: "Guess" },
    ...(guess?.columns ?? []).map(({ heading }) => ({ value: heading, label: heading })),
  ];
  const shape = mapping.shape?.join(" and ") ?? "";
  const several = mapping.shape && !(shape in SHAPES) ? [{ value: shape, label: shape }] : [];
  return (
    <Unfolding title="Name pattern, shape and dates" open={!guess}>
      <LiveFields
        onSet={(key, value) => onEdit(setField(key, key === "shape" && value ? value.split(" and ") : value))}
      >
        <Select
          label="Shape"
          name="shape"
          choices={[...choicesOf({ "": "Guess" }), ...several, ...SHAPE_CHOICES]}
          start={shape}
          hint="How the table is laid out."
        />
        <Input
          label="What the figures are"
          name="measure"
          start={mapping.measure}
          hint="Such as price, if headings are only regions or years."
        />
        {guess && (
          <>
            <Input
              label="Name pattern"
              name="name"
              start={typeof mapping.name === "string" ? mapping.name : ""}
              placeholder={guess.name}
              hint="Headings in braces: {Size} {Drink} with {Milk}"
            />
            <Input
              label="What a row is"
              name="type"
              start={mapping.type}
              placeholder={guess.type}
              hint="Such as product or plan."
            />
            <Select
              label="Key column"
              name="key"
              choices={columns}
              start={String(mapping.key ?? "")}
              hint="Each row's id."
            />
            <Input
              label="List separator"
              name="list-separator"
              start={mapping["list-separator"]}
              hint="Between several values in one cell."
            />
            <Select
              label="Valid from"
              name="valid-from"
              choices={columns}
              start={mapping["valid-from"]}
              hint="The day a row starts to hold."
            />
            <Select
              label="Valid until"
              name="valid-until"
              choices={columns}
              start={mapping["valid-until"]}
              hint="The last day it holds."
            />
          </>
        )}
      </LiveFields>
    </Unfolding>
  );
}

export function TableEditor(props: TableProps): JSX.Element {
  const { title, guess, mapping, onEdit } = props;
  const name = title?.name ?? guess?.table ?? "The table";
  const on = !(mapping.skip ?? title?.reason);
  return (
    <section class="panel form table-editor" aria-label={name}>
      <header>
        {title && <Toggle label={`Read ${name}`} on={on} onSwitch={(to) => onEdit(setField("skip", !to))} />}
        <h2>{name}</h2>
        <small>{on ? guess && counted(guess.rows, "row") : `Left out: ${title?.reason || "switched off"}.`}</small>
      </header>
      {on && guess && <Naming {...props} guess={guess} />}
      {on && <MoreFields {...props} />}
      {on && guess && (
        <ul class="columns" aria-label={`Columns of ${name}`}>
          {guess.columns.map((column) => (
            <ColumnRow key={column.heading} column={column} mapping={mapping} onEdit={onEdit} />
          ))}
        </ul>
      )}
    </section>
  );
}
