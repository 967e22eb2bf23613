/** Adds to the report's style, and uses its colours. */
export const COMPARE_STYLE = `
.verdict { border-left: 4px solid var(--tone, var(--line)); }
.verdict h2 { font-size: 22px; color: var(--tone, inherit); }
.verdict p:last-child { margin-bottom: 0; }
.tone-good { --tone: var(--right); }
.tone-bad { --tone: var(--wrong); }
.tone-unsure { --tone: var(--type-1); }
.tone-text { color: var(--tone); font-weight: 600; white-space: nowrap; }
.checks { margin: 8px 0; }
.checks .tone-text { width: 1%; }
.span { display: block; width: 100%; max-width: 720px; margin-top: 8px; overflow: visible; }
.span text { fill: var(--soft); font-size: 12px; text-anchor: middle; }
.span line { stroke: var(--soft); }
.span .span-axis { stroke: var(--line); }
.span .span-interval { stroke: var(--tone, var(--accent)); stroke-width: 4; stroke-linecap: round; }
.span circle { fill: var(--tone, var(--accent)); }
.span .span-figure { fill: var(--ink); font-weight: 600; }
.sides td { text-align: right; }
.sides .side-heading { text-align: left; white-space: nowrap; }
.left-out { margin-top: 20px; }
.changed { table-layout: fixed; min-width: 640px; }
.changed th:first-child { width: 40%; }
.changed small { display: block; color: var(--soft); }
`;
