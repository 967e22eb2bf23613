import type { JSX } from "preact";

const CIRCLE = "M3 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0";

const PATHS = {
  coin: "M3 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0M12.2 7.5H9.2a1.25 1.25 0 0 0 0 2.5h1.6a1.25 1.25 0 0 1 0 2.5H7.8M10 6v1.5M10 12.5V14",
  home: "M3 9.5L10 3l7 6.5M5 8v9h3.5v-5h3v5H15V8",
  hunt: "M4.5 10a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0M10 2v5M10 13v5M2 10h5M13 10h5",
  review: "M3 5l1.5 1.5L7.5 3.5M3 13l1.5 1.5 3-3M11 5.5h6M11 13.5h6",
  trend: "M3 3v14h14M6 12l3.5-4 3 2.5L17 5.5",
  compare: "M3 4h5v12H3zM12 8h5v8h-5z",
  graph:
    "M3 5a2 2 0 1 0 4 0a2 2 0 1 0-4 0M13 7a2 2 0 1 0 4 0a2 2 0 1 0-4 0M7 15a2 2 0 1 0 4 0a2 2 0 1 0-4 0M7 5.4l6 1.2M5.7 7l2.6 6M13.8 8.7l-3.6 4.7",
  suite: "M3 7l7-3.5L17 7l-7 3.5zM3 10.5L10 14l7-3.5M3 14l7 3.5 7-3.5",
  flag: "M5 17V3.5h10.5L13 7l2.5 3.5H5",
  clock: `${CIRCLE}M10 6v4l2.5 2`,
  plus: "M10 4v12M4 10h12",
  pause: "M7 4.5v11M13 4.5v11",
  play: "M6.5 4l9 6-9 6z",
  cross: "M5 5l10 10M15 5L5 15",
  check: "M4 10.5l4 4 8-9",
  upload: "M10 13V3.5M6 7l4-4 4 4M3.5 13v3.5h13V13",
  download: "M10 3.5V13M6 9.5l4 4 4-4M3.5 13v3.5h13V13",
  person: "M7 6.5a3 3 0 1 0 6 0a3 3 0 1 0-6 0M4 17a6 5 0 0 1 12 0",
  leave: "M8 4H4v12h4M8 10h9M13.5 6.5L17 10l-3.5 3.5",
  left: "M12 4.5L6.5 10l5.5 5.5",
  right: "M8 4.5l5.5 5.5L8 15.5",
  undo: "M7 4L3.5 7.5 7 11M3.5 7.5H12a4.25 4.25 0 0 1 0 8.5H8",
  external: "M8 4H4v12h12v-4M12 4h4v4M16 4l-7 7",
  alert: `${CIRCLE}M10 6.5v4M10 13.4v.1`,
  theme: `${CIRCLE}M10 3v14M10 7h5.5M10 10h7M10 13h5.5`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
