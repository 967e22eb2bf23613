import type { JSX } from "preact";
import { may } from "../access/caller.ts";
import { LINKS } from "../links.ts";
import { Icon } from "../ui/icons.tsx";

/** A link to the start form, for users who may start hunts. `like` prefills it from an earlier hunt. */
export function StartLink(choices: Record<string, string | undefined>): JSX.Element | null {
  if (!may("hunts", "startHunt")) return null;
  return (
    <a class={choices.like ? "button" : "button primary"} href={LINKS.start(choices)}>
      <Icon name={choices.like ? "undo" : "plus"} /> {choices.like ? "Run again" : "New hunt"}
    </a>
  );
}
