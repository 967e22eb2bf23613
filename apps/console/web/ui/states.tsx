import type { ComponentChildren, JSX } from "preact";
import { hasCode, isOutage, messageOf } from "../../../../libs/errors.ts";
import { inConsoleWords } from "../flags.ts";
import type { Query } from "../hooks.ts";
import { Icon, type IconName } from "./icons.tsx";

interface EmptyProps {
  icon: IconName;
  title: string;
  text: ComponentChildren;
  children?: ComponentChildren;
}

export function Empty({ icon, title, text, children }: EmptyProps): JSX.Element {
  return (
    <div class={`panel empty ${icon}`}>
      <Icon name={icon} />
      <h2>{title}</h2>
      <p class="soft">{text}</p>
      {children && <div class="actions">{children}</div>}
    </div>
  );
}

export function Loading(): JSX.Element {
  return (
    <div class="panel loading" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

function failureTitle(error: unknown): string {
  if (hasCode(error, "not_found")) return "Not found";
  return isOutage(error) ? "Waiting for the server" : "This cannot be shown";
}

export function Failure({ error, retry }: { error: unknown; retry(): void }): JSX.Element {
  return (
    <div role="alert">
      <Empty icon="alert" title={failureTitle(error)} text={inConsoleWords(messageOf(error))}>
        <button type="button" class="button" onClick={retry}>
          Try again
        </button>
      </Empty>
    </div>
  );
}

export function Loaded<T>({ query, children }: { query: Query<T>; children(data: T): ComponentChildren }): JSX.Element {
  if (query.data !== undefined) return <>{children(query.data)}</>;
  return query.error ? <Failure error={query.error} retry={query.reload} /> : <Loading />;
}

type Tone = "info" | "warning" | "danger" | "success";

export function Callout({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return (
    <div class={`callout ${tone}`} role={tone === "danger" ? "alert" : "status"}>
      <Icon name={tone === "success" ? "check" : "alert"} />
      <div>{children}</div>
    </div>
  );
}

export const Refusal = ({ error }: { error: unknown }): JSX.Element | null =>
  error ? <Callout tone="danger">{inConsoleWords(messageOf(error))}</Callout> : null;
