// The frame around every page: navigation, the user's name and theme, and an offline notice.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { DEFAULT_PROJECT } from "../../../libs/domain/project.ts";
import { roles } from "../../../libs/domain/words.ts";
import type { Identity } from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { identity } from "./access/caller.ts";
import { signOut } from "./access/sign-in.tsx";
import { api, callerName, reachable, token } from "./api.ts";
import { rememberedCell, useCell } from "./cell.ts";
import { useQuery } from "./hooks.ts";
import { LINKS } from "./links.ts";
import { Unsaved } from "./review/unsaved.tsx";
import { Dialog, Input, Select } from "./ui/form.tsx";
import { Icon, type IconName } from "./ui/icons.tsx";

const SECTIONS: { name: string; icon: IconName; href: string }[] = [
  { name: "Home", icon: "home", href: LINKS.home() },
  { name: "Hunts", icon: "hunt", href: LINKS.hunts() },
  { name: "Review", icon: "review", href: LINKS.review() },
  { name: "Trends", icon: "trend", href: LINKS.trends() },
  { name: "Compare", icon: "compare", href: LINKS.compare() },
  { name: "Graphs", icon: "graph", href: LINKS.graphs() },
  { name: "Suites", icon: "suite", href: LINKS.suites() },
  { name: "Schedules", icon: "clock", href: LINKS.schedules() },
  { name: "Spending", icon: "coin", href: LINKS.spending() },
];

const theme = rememberedCell("theme");
const NEXT_THEME: Record<string, string> = { "": "light", light: "dark" };
theme.watch((chosen) => {
  document.documentElement.style.colorScheme = chosen;
});

function ThemeButton(): JSX.Element {
  const chosen = useCell(theme);
  return (
    <button type="button" onClick={() => theme.set(NEXT_THEME[chosen] ?? "")}>
      <Icon name="theme" />
      <span>Theme: {chosen || "system"}</span>
    </button>
  );
}

function NameButton(): JSX.Element {
  const name = useCell(callerName);
  const [asking, setAsking] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        <Icon name="person" />
        <span>{name || "Give your name"}</span>
      </button>
      {asking && (
        <Dialog
          title="Your name"
          confirm="Save"
          onClose={() => setAsking(false)}
          onSend={(values) => {
            callerName.set(values.text("name").replace(/\p{Cc}/gu, " "));
            setAsking(false);
          }}
        >
          <Input
            label="Name"
            name="name"
            start={name}
            maxLength={200}
            hint="The audit trail records it with the hunts that you start and the findings that you review."
          />
        </Dialog>
      )}
    </>
  );
}

function Account({ who: { name, role, project, projects } }: { who: Identity }): JSX.Element {
  const choices = Object.keys(projects)
    .sort()
    .map((each) => ({ value: each, label: each }));
  return (
    <>
      {choices.length > 1 && (
        <Select
          label="Project"
          name="project"
          choices={choices}
          start={project}
          onChoose={(chosen) => location.assign(`?project=${chosen}`)}
        />
      )}
      <div class="whoami">
        {name}
        <small>
          {roles.word(role)}
          {project !== DEFAULT_PROJECT && ` in ${project}`}
        </small>
      </div>
      {token.value && (
        <button type="button" onClick={signOut}>
          <Icon name="leave" />
          <span>Sign out</span>
        </button>
      )}
    </>
  );
}

export function Shell({ section, children }: { section: string; children: ComponentChildren }): JSX.Element {
  const online = useCell(reachable);
  // Poll while offline, since an idle page would not notice that the server is back.
  useQuery(String(online), async (options) => online || api.targets.listTargets({ pageSize: 1 }, options));
  return (
    <div class="shell">
      <aside class="side">
        <a class="logo" href={LINKS.home()}>
          <img src="icon.svg" alt="" width="28" height="28" />
          HalluHunter
        </a>
        <nav aria-label="Sections">
          {SECTIONS.map(({ name, icon, href }) => (
            <a key={name} href={href} aria-current={href === `#/${section}` ? "page" : undefined}>
              <Icon name={icon} />
              {name}
            </a>
          ))}
        </nav>
        <div class="preferences">
          {identity.value ? <Account who={identity.value} /> : <NameButton />}
          <ThemeButton />
        </div>
      </aside>
      {children}
      <div class="notices">
        <Unsaved />
        {!online && (
          <div class="notice" role="alert">
            <Icon name="alert" /> The server does not answer, so this page may be out of date.
          </div>
        )}
      </div>
    </div>
  );
}
