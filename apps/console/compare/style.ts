export const COMPARE_STYLE = `
.report .verdict { border-left: 4px solid var(--tone, var(--accent)); }
.report .verdict h2 { font-size: 22px; color: var(--tone, inherit); }
.checks { margin: 8px 0; }
.checks .tone-text { width: 1%; color: var(--tone); font-weight: 600; white-space: nowrap; }
.span { display: block; width: 100%; max-width: 720px; margin-top: 8px; overflow: visible; }
.span text { fill: var(--soft); font-size: 12px; text-anchor: middle; }
.span line { stroke: var(--soft); }
.span .span-axis { stroke: var(--line); }
.span .span-interval { stroke: var(--tone, var(--accent)); stroke-width: 4; stroke-linecap: round; }
.span circle { fill: var(--tone, var(--accent)); }
.span .span-figure { fill: var(--ink); font-weight: 600; }
.report .sides td + td { text-align: right; overflow-wrap: anywhere; }
.changed { table-layout: fixed; }
.changed th:first-child { width: 40%; }
`;
