import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { number } from "../../../../libs/text/prose.ts";
import { choose } from "../address.ts";
import type { Pages } from "../hooks.ts";
import { Icon } from "./icons.tsx";
import { Explained } from "./terms.tsx";

interface PageProps {
  title: string;
  parent?: { name: string; href: string };
  badge?: ComponentChildren;
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · HalluHunter`;
  }, [title]);
}

export function Page({ title, parent, badge, about, actions, children }: PageProps): JSX.Element {
  useTitle(title);
  return (
    <>
      <header class="page-head">
        <div>
          {parent && (
            <a class="parent" href={parent.href}>
              <Icon name="left" />
              {parent.name}
            </a>
          )}
          <div class="title">
            <h1>{title}</h1>
            {badge}
          </div>
          {about && <p class="soft">{typeof about === "string" ? <Explained text={about} /> : about}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
    </>
  );
}

export function Pager({ pages, next }: { pages: Pages; next: string }): JSX.Element | null {
  if (pages.number === 1 && !next) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <button type="button" class="button" disabled={pages.number === 1} onClick={pages.back}>
        <Icon name="left" /> Previous
      </button>
      <span class="soft">Page {pages.number}</span>
      <button type="button" class="button" disabled={!next} onClick={() => pages.forward(next)}>
        Next <Icon name="right" />
      </button>
    </nav>
  );
}

/** For a list whose length is known. How many items are passed over is the address's `skip`. */
export function NumberedPager(props: { skip: number; shown: number; total: number; size: number }): JSX.Element | null {
  const { skip, shown, total, size } = props;
  if (shown === total) return null;
  const pages = Math.ceil(total / size);
  function go(to: number): void {
    choose({ skip: to > 0 ? String(to) : "" });
    scrollTo(0, 0);
  }
  return (
    <nav class="pager" aria-label="Pages">
      <button type="button" class="button" disabled={skip === 0} onClick={() => go(skip - size)}>
        <Icon name="left" /> Previous
      </button>
      <label class="soft">
        Page{" "}
        <input
          key={skip}
          type="number"
          min={1}
          max={pages}
          required
          defaultValue={Math.floor(skip / size) + 1}
          onChange={({ currentTarget: field }) => field.reportValidity() && go((field.valueAsNumber - 1) * size)}
        />{" "}
        of {number(pages)}
      </label>
      <button type="button" class="button" disabled={skip + shown >= total} onClick={() => go(skip + shown)}>
        Next <Icon name="right" />
      </button>
    </nav>
  );
}

const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** In the reader's time zone. */
export const momentText = (time: Timestamp): string => MOMENT.format(timestampDate(time));

export function Moment({ time }: { time: Timestamp | undefined }): JSX.Element | null {
  return time ? <time dateTime={timestampDate(time).toISOString()}>{momentText(time)}</time> : null;
}

/** Columns whose heading starts with "#" hold numbers. On a narrow screen the rows become cards. */
export function Table({
  name,
  columns,
  children,
}: {
  name: string;
  columns: string[];
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="panel flush">
      <table class="list" aria-label={name}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" class={column.startsWith("#") ? "number" : undefined}>
                {column.replace(/^#/, "") || <span class="unseen">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
