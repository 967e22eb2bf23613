/** The first screen, the problems and their findings. */
export const PROBLEM_STYLE = `
.report section.lead { padding: 26px 30px 22px; border-top: 5px solid var(--tone); overflow-wrap: anywhere; }
.lead-status { width: fit-content; padding: 2px 12px; border-radius: 20px; background: var(--tone); color: var(--card);
  font-weight: 700; }
.report .lead h2 { margin: 10px 0 6px; font-size: 30px; line-height: 1.2; letter-spacing: -0.02em; }
.report .lead > p { max-width: none; font-size: 1.07em; }
.report .lead h3 { margin: 22px 0 6px; color: var(--soft); font-size: 12px; letter-spacing: 0.07em; text-transform: uppercase; }
.replies > span { display: inline-block; margin-right: 16px; color: var(--soft); font-size: 13px; }
.replies .shares { height: 10px; margin: 16px 0 6px; }
.replies .shares span { min-width: 3px; }
.replies .swatch { margin-right: 6px; }
.share-wrong { background: light-dark(#d92d20, #f2705f); }
.share-right { background: var(--type-3); }
.share-disputed { background: var(--type-1); }
.share-declined { background: var(--type-2); }
.share-ungraded { background: light-dark(#aab2bf, #5d6877); }
.lead ol { margin: 0; padding: 0; list-style: none; counter-reset: problem; }
.lead li { display: grid; grid-template-columns: 28px minmax(0, 1fr) auto; gap: 2px 14px; padding: 13px 0;
  border-top: 1px solid var(--line); }
.lead li::before { content: counter(problem); counter-increment: problem; height: 28px; border-radius: 50%; background: var(--ink);
  color: var(--card); font-weight: 700; line-height: 28px; text-align: center; }
.report .lead li b { font-size: 1.1em; }
.report .lead li small { display: flex; flex-direction: column; align-items: end; gap: 4px 0; }
.report .cause { display: inline-block; padding: 1px 9px; border-radius: 10px; color: var(--ink); font-weight: 600;
  background: color-mix(in srgb, var(--soft) 15%, var(--card)); }

.report .problem, .report #overturned { overflow-wrap: anywhere; }
.report .problem .cause { margin-right: 10px; }
.report .problem h3 { margin: 8px 0 0; font-size: 1.15em; }
.report .fact, .report .more { border-top: 1px solid var(--line); }
.report .more > summary { padding: 9px 0 0; color: var(--accent); }
.report .more[open] > summary { padding-bottom: 9px; }
.report .fact > summary { display: grid; grid-template-columns: 12px minmax(0, 4fr) minmax(0, 4fr) minmax(0, 4fr) 9.5em; gap: 0 12px;
  align-items: baseline; width: auto; padding: 8px 0; color: inherit; font-size: 0.94em; }
.fact > summary::before { content: ""; width: 6px; height: 6px; border: solid var(--soft); border-width: 0 2px 2px 0;
  rotate: -45deg; translate: 0 -1px; }
.fact[open] > summary::before { rotate: 45deg; translate: 0 -3px; }
.fact > summary small { text-align: right; }

.report .case { display: grid; grid-template-columns: repeat(auto-fit, minmax(max(45%, min(100%, 280px)), 1fr)); gap: 12px 28px;
  margin: 0 0 10px; padding: 14px 16px; border: 1px solid var(--line); border-radius: 8px; background: var(--page); }

.report .case dl { margin: 0 0 8px; gap: 4px 16px; font-size: 0.94em; }
.case dd, .turn > div, .passages li, .ticket pre { white-space: pre-wrap; overflow-wrap: anywhere; }
.talk { display: grid; gap: 6px; align-content: start; }
.turn { padding: 6px 12px 8px; border-left: 3px solid var(--tone, var(--line)); border-radius: 0 8px 8px 0;
  background: color-mix(in srgb, var(--tone, var(--card)) 6%, var(--card)); }
.turn-replied { --tone: var(--wrong); }
.turn-right { --tone: var(--right); font-weight: 600; }
.report .turn small { color: var(--tone, var(--soft)); font-size: 12px; font-weight: 600; }
.report .passages { margin-bottom: 6px; }
.passages ol { margin: 4px 0; padding-left: 1.6em; font-size: 0.87em; }
.passages li + li { margin-top: 6px; }
.ticket { grid-column: 1 / -1; display: flex; flex-wrap: wrap; gap: 6px 14px; align-items: baseline; }
.ticket details { flex: 1 1 260px; }
.ticket button { padding: 4px 12px; border: 1px solid var(--line); border-radius: 7px; background: var(--card); color: var(--accent);
  font: inherit; font-size: 13px; font-weight: 600; cursor: pointer; }
.report .ticket pre { margin: 8px 0 0; padding: 10px 12px; border-radius: 7px; background: var(--card); font-size: 12px; }

@media screen and (max-width: 640px) {
  .report section.lead { padding: 14px; }
  .report .lead h2 { font-size: 22px; }
  .report .lead > p, .report .lead li b { font-size: 1em; }
  .report .lead h3 { margin-top: 14px; }
  .lead li { grid-template-columns: 28px minmax(0, 1fr); gap: 4px 10px; padding: 10px 0; }
  .report .lead li small { grid-column: 2; flex-flow: wrap; align-items: baseline; column-gap: 10px; }
  .report .fact > summary { grid-template-columns: 12px minmax(0, 1fr); column-gap: 8px; }
  .fact > summary > * { grid-column: 2; }
  .fact > summary small { text-align: left; }
  .report .case { padding: 10px; }
}`;
