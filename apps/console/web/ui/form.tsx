// Fields keep their own values, and a form reads them all when it is sent.
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Action } from "../hooks.ts";
import { Refusal } from "./states.tsx";

/** Ignores the second click of a double click, since the button may have changed meaning by then. */
export const singleClick =
  (act: () => void) =>
  ({ detail }: MouseEvent): void => {
    if (detail <= 1) act();
  };

export class Values {
  readonly #data: FormData;

  constructor(form: HTMLFormElement) {
    this.#data = new FormData(form);
  }

  text(name: string): string {
    return String(this.#data.get(name) ?? "").trim();
  }

  texts(name: string): string[] {
    return this.#data
      .getAll(name)
      .map((value) => String(value).trim())
      .filter(Boolean);
  }

  /** Undefined when the field is blank, which leaves the default to the server. */
  number(name: string): number | undefined {
    return this.text(name) ? Number(this.text(name)) : undefined;
  }

  numbers(name: string): number[] {
    return this.texts(name).map(Number);
  }
}

interface FormProps {
  name: string;
  class?: string;
  onSend(values: Values): void;
  children: ComponentChildren;
}

export function Form({ name, class: className = "form", onSend, children }: FormProps): JSX.Element {
  return (
    <form
      class={className}
      aria-label={name}
      onSubmit={(event) => {
        event.preventDefault();
        onSend(new Values(event.currentTarget));
      }}
    >
      {children}
    </form>
  );
}

interface Labelled {
  label: string;
  hint?: string | undefined;
}

function Field({ label, hint, control }: Labelled & { control(props: object): JSX.Element }): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {control({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface InputProps extends Labelled {
  name: string;
  start?: string | number | undefined;
  placeholder?: string;
  required?: boolean;
  pattern?: string;
  maxLength?: number;
  secret?: boolean;
  /** Makes it a field for a number. */
  range?: { min: number; max: number; step?: number | "any" };
}

export function Input({ label, hint, start, range, secret, ...rest }: InputProps): JSX.Element {
  const type = range ? "number" : secret ? "password" : "text";
  const input: object = { ...rest, ...range, type, defaultValue: String(start ?? ""), autocomplete: "off" };
  return <Field {...{ label, hint }} control={(props) => <input {...props} {...input} />} />;
}

export interface Choice {
  value: string | number;
  label: string;
}

interface SelectProps extends Labelled {
  name?: string;
  choices: Choice[];
  start?: string | number | undefined;
  onChoose?(value: string): void;
}

export function Select({ label, hint, name, choices, start, onChoose }: SelectProps): JSX.Element {
  const select = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => {
    if (choices.some(({ value }) => value === start)) select.current!.value = String(start);
  }, [start]);
  return (
    <Field
      {...{ label, hint }}
      control={(props) => (
        <select {...props} ref={select} name={name} onChange={(event) => onChoose?.(event.currentTarget.value)}>
          {choices.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
    />
  );
}

interface ChipsProps extends Labelled {
  name: string;
  choices: Choice[];
  start: readonly (string | number)[];
  /** At least one must stay chosen. */
  required?: boolean;
}

/** A multi-select for a short list of choices. */
export function Chips({ label, hint, name, choices, start, required }: ChipsProps): JSX.Element {
  return (
    <fieldset
      class="field"
      onChange={({ currentTarget: group }) => {
        const none = required && !group.querySelector(":checked");
        group.querySelector("input")!.setCustomValidity(none ? "Choose at least one." : "");
      }}
    >
      <legend>{label}</legend>
      <div class="chips">
        {choices.map(({ value, label }) => (
          <label key={value}>
            <input type="checkbox" name={name} value={value} defaultChecked={start.includes(value)} />
            {label}
          </label>
        ))}
      </div>
      {hint && <small>{hint}</small>}
    </fieldset>
  );
}

interface RadiosProps extends Labelled {
  name: string;
  choices: Choice[];
  start: string | number;
}

/** A single choice from a short list. Unlike in a select, Enter submits the form. */
export function Radios({ label, hint, name, choices, start }: RadiosProps): JSX.Element {
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      <div>
        {choices.map(({ value, label }) => (
          <label key={value} class="radio">
            <input
              type="radio"
              name={name}
              value={value}
              defaultChecked={value === start}
              autofocus={value === start}
            />
            {label}
          </label>
        ))}
      </div>
      {hint && <small>{hint}</small>}
    </fieldset>
  );
}

/** A segmented control that switches between views. */
export function Switch<T extends string | number>(props: {
  label: string;
  choices: { value: T; label: string }[];
  value: T;
  onChoose(value: T): void;
}): JSX.Element {
  return (
    <fieldset class="switch" aria-label={props.label}>
      {props.choices.map(({ value, label }) => (
        <button key={value} type="button" aria-pressed={value === props.value} onClick={() => props.onChoose(value)}>
          {label}
        </button>
      ))}
    </fieldset>
  );
}

export function Submit({
  busy,
  danger,
  children,
}: {
  busy?: boolean;
  danger?: boolean;
  children: string;
}): JSX.Element {
  return (
    <button type="submit" class={`button ${danger ? "danger" : "primary"}`} aria-busy={busy}>
      {children}
    </button>
  );
}

interface DialogProps {
  title: string;
  /** What the two buttons say. */
  confirm: string;
  dismiss?: string;
  danger?: boolean;
  action?: Action;
  onSend(values: Values): void;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal form, open for as long as it is rendered. */
export function Dialog(props: DialogProps): JSX.Element {
  const { title, confirm, dismiss = "Close", danger = false, action, onSend, onClose, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <Form name={title} onSend={onSend}>
        <h2>{title}</h2>
        {children}
        <Refusal error={action?.error} />
        <div class="actions end">
          <button type="button" class="button" onClick={() => dialog.current!.close()}>
            {dismiss}
          </button>
          <Submit busy={action?.busy ?? false} danger={danger}>
            {confirm}
          </Submit>
        </div>
      </Form>
    </dialog>
  );
}
