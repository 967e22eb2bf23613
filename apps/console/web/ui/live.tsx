// Controls that act as soon as they change, outside any form.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Choice } from "./form.tsx";

/** The attributes of a field for the name of a graph, hunt, suite, baseline or schedule. */
export const NAME_FIELD = {
  maxLength: 100,
  pattern: "[\\p{L}\\p{N}][\\p{L}\\p{N}._\\-]*",
  title: "Letters, digits, dots, dashes and underscores, with no space. Start with a letter or digit.",
};

export const choicesOf = (labels: Record<string, string>): Choice[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

interface LiveFieldsProps {
  class?: string;
  onSet(name: string, value: string): void;
  children: ComponentChildren;
}

/** Reports each valid change of a field inside it, by the field's name. */
export function LiveFields({ class: className = "fields", onSet, children }: LiveFieldsProps): JSX.Element {
  const onChange = ({ target }: Event): void => {
    const field = target as HTMLInputElement;
    if (field.reportValidity())
      onSet(field.name, field.type === "checkbox" ? String(field.checked) : field.value.trim());
  };
  return (
    <div class={className} onChange={onChange}>
      {children}
    </div>
  );
}

export function Toggle({
  label,
  on,
  onSwitch,
}: {
  label: string;
  on: boolean;
  onSwitch(on: boolean): void;
}): JSX.Element {
  return (
    <button
      type="button"
      class="toggle"
      role="switch"
      aria-label={label}
      aria-checked={on}
      onClick={() => onSwitch(!on)}
    />
  );
}

/** Folded settings that unfold when `open` says that they are needed, and stay so until the user folds them. */
export function Unfolding(props: { title: string; open: boolean; children: ComponentChildren }): JSX.Element {
  const details = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    details.current!.open ||= props.open;
  }, [props.open]);
  return (
    <details ref={details}>
      <summary>{props.title}</summary>
      <div class="form">{props.children}</div>
    </details>
  );
}
