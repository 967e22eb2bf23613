import { PROBLEM_STYLE } from "./problem-style.ts";

/** The colours, and the look of whatever is inside .report. The console builds on both. */
export const STYLE = `
:root { color-scheme: light dark; --page: light-dark(#f6f7f9, #11151c); --card: light-dark(#fff, #1a202a);
  --ink: light-dark(#1a2230, #e7ebf1); --soft: light-dark(#5b6676, #9aa6b6); --line: light-dark(#e1e5ea, #2c3542);
  --accent: light-dark(#2b5fd0, #7ea6ff); --wrong: light-dark(#b42318, #ff9288); --right: light-dark(#116b3c, #6fd59b);
  --unsure: light-dark(#8f5400, #f2b866);
  --type-1: light-dark(#f08c2e, #b8620f); --type-2: light-dark(#4f8fe8, #2f6ac0); --type-3: light-dark(#3fae73, #218550);
  --type-4: light-dark(#a97be0, #7549b0); --type-5: light-dark(#e5799f, #a83d64); --type-6: light-dark(#3bb0bd, #1c7c88); }
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
.soft { color: var(--soft); }
.wrong { color: var(--wrong); }
.right { color: var(--right); }
.tone-good { --tone: var(--right); }
.tone-bad { --tone: var(--wrong); }
.tone-unsure { --tone: var(--unsure); }
mark { padding: 0 2px; border-radius: 3px; background: light-dark(#ffeaa0, #54430f); color: var(--ink); }
.plot { display: block; width: 100%; height: auto; font: inherit; font-size: 12px; }
.plot text { white-space: pre; }

.report, .report .tiles, .report .halves { display: grid; gap: 16px; }
.report > * { min-width: 0; }
.report .tiles { grid-template-columns: repeat(auto-fit, minmax(min(46%, 160px), 1fr)); }
.report .halves { grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); }
.report section, .report .tile { background: var(--card); border: 1px solid var(--line); border-radius: 10px;
  padding: 18px 20px; min-width: 0; }
.report .tile { padding-inline: 16px; }
.report .tile > :first-child { font-size: 0.93em; }
.report .wide { margin: 0; overflow-x: auto; }
.report .halves > section { display: flex; flex-direction: column; }
.report .halves > section > p { flex: 1; }
.report .caveat { border-left: 4px solid var(--type-1); }
.report .figure { font-size: 30px; font-weight: 700; line-height: 1.25; letter-spacing: -0.02em; }
.report h2 { margin: 0; font-size: 17px; }
.report h3 { margin: 18px 0 0; font-size: 1em; }
.report p { margin: 2px 0 10px; max-width: 92ch; }
.report p:last-child, .report ul { margin-block: 2px 0; }
.report ul { padding-left: 1.2em; }
.report b { font-weight: 600; }
.report small { display: block; }
.report small, .report .detail, .report summary, .report th { color: var(--soft); font-size: 13px; }
.report summary { width: fit-content; cursor: pointer; }
.report table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
.report th, .report td { padding: 7px 0 7px 16px; text-align: left; vertical-align: top; border: 0; }
.report tr > :first-child { padding-left: 0; }
.report tr > .nested { padding-left: 1.5em; color: var(--soft); }
.report tbody tr { border-top: 1px solid var(--line); }
.report th { font-weight: 600; white-space: nowrap; }
.report td, .report dd { overflow-wrap: break-word; }
.report .number { text-align: right; white-space: nowrap; }
.report dl { margin: 8px 0 0; display: grid; grid-template-columns: fit-content(35%) minmax(0, 1fr); gap: 4px 24px; }
.report dt { color: var(--soft); }
.report dd { margin: 0; }

.report .range-cell { width: 26%; min-width: 110px; }
.range { position: relative; display: block; height: 1.5em;
  background: linear-gradient(var(--line), var(--line)) center / 100% 2px no-repeat; }
.range > * { position: absolute; top: 50%; translate: -50% -50%; border-radius: 5px; background: var(--accent); }
.range .range-band { height: 8px; translate: 0 -50%; opacity: 0.3; }
.range .range-dot { width: 10px; height: 10px; }
.range .range-tick { width: 2px; height: 16px; background: var(--soft); }

.top-findings { margin: 0; padding-left: 20px; }
.top-findings li + li { margin-top: 8px; }
.spots { margin: 0; padding: 0; list-style: none; }
.spot { --accent: var(--wrong); display: grid; grid-template-columns: 3fr 3fr 4fr; gap: 2px 24px; padding: 12px 0;
  border-top: 1px solid var(--line); overflow-wrap: anywhere; }
.spot:last-child { padding-bottom: 0; }
.spot details { grid-column: 1 / -1; }
.report .spot details p { margin: 6px 0 0; padding-left: 12px; border-left: 2px solid var(--line); }
@media (max-width: 720px) { .spot { grid-template-columns: 1fr 1fr; row-gap: 8px; } }

.report .cluster { padding-left: 12px; border-left: 4px solid var(--type-1); font-weight: 600; }
.ungraded { table-layout: fixed; }
.ungraded th:nth-child(-n + 2) { width: 34%; }

.shares { display: flex; gap: 2px; height: 12px; margin: 14px 0 12px; border-radius: 6px; overflow: hidden; }
.swatch { display: inline-block; width: 10px; height: 10px; margin-right: 8px; border-radius: 3px; }
.belief-firm { background: var(--wrong); }
.belief-repeated { background: var(--type-1); }
.belief-guess { background: var(--type-2); }
.belief-untested { background: var(--soft); }
.report .tag { display: inline-block; margin: 4px 4px 0 0; padding: 0 8px; border: 1px solid var(--line); border-radius: 10px;
  color: var(--ink); font-size: 12px; }
.report h2.part { margin-top: 20px; font-size: 22px; letter-spacing: -0.01em; }
.report .part + p { margin: -12px 0 0; }
${PROBLEM_STYLE}
@media screen and (max-width: 640px) {
  .report section, .report .tile { padding: 14px; }
  .report .range-cell, .report .detail-cell { display: none; }
  .report th, .report td { padding-left: 10px; }
  .report th { white-space: normal; }
  .report dl { grid-template-columns: minmax(0, 1fr); gap: 0; }
  .report dt { margin-top: 8px; font-size: 13px; }
  .report .stacked thead { display: none; }
  .report .stacked tbody tr { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; padding: 10px 0; }
  .report .pairs tbody tr { grid-template-columns: repeat(3, minmax(0, 1fr)); }
  .report .stacked td { padding: 0; text-align: left; }
  .report .stacked td[data-label]::before { content: attr(data-label); display: block; color: var(--soft); font-size: 12px; }
}
`;

/** Extra styles for a standalone page: its frame, and how it prints. */
export const PAGE_STYLE = `
main { max-width: 1040px; margin: 0 auto; padding: 24px 20px 56px; }
h1 { margin: 2px 0; font-size: 28px; line-height: 1.2; overflow-wrap: anywhere; }
.brand { color: var(--accent); font-weight: 700; }
.masthead { display: flex; flex-wrap: wrap; gap: 0 14px; align-items: baseline; overflow-wrap: anywhere; }
.masthead h1 { font-size: 1em; }
.masthead .soft { margin-left: auto; font-size: 13px; }
.report a { color: var(--accent); }
.narrow-only { display: none; }
#doubted table { table-layout: fixed; }
#search { width: 100%; padding: 9px 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--card);
  color: inherit; font: inherit; }
[hidden] { display: none !important; }
@media screen and (max-width: 640px) {
  main { padding: 14px 10px 40px; }
  .masthead .soft { width: 100%; }
  .wide-only { display: none; }
  .narrow-only { display: block; }
}
@page { margin: 14mm; }
@media print {
  :root { color-scheme: light; --page: #fff; }
  * { print-color-adjust: exact; }
  body { font-size: 12px; }
  main { padding: 0; }
  .report small, .report .detail, .report summary, .report th, .report .replies > span { font-size: 10.5px; }
  .report .fact > summary { padding: 4px 0; }
  .report .passages li { white-space: normal; }
  .report .tiles { grid-template-columns: repeat(auto-fit, minmax(110px, 1fr)); gap: 8px; }
  .report .tile { padding: 10px; }
  .report .figure { font-size: 22px; }
  .report { display: block; }
  .report > * + * { margin-top: 12px; }
  .report .part + p { margin-top: 0; }
  .report search, .report .ticket, .report .more > summary { display: none; }
  tr, .spot, .tile, .case, .report section:has(.plot, dl):not(.problem) { break-inside: avoid; }
  h2, h3, .part + p, summary { break-after: avoid; }
}
`;
