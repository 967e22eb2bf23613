export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1a2230; --soft: #5b6676; --line: #e1e5ea;
  --accent: #2b5fd0; --wrong: #b42318; --right: #116b3c; --type-1: #f08c2e; --type-2: #4f8fe8; --type-3: #3fae73; }
@media (prefers-color-scheme: dark) {
  :root { --page: #11151c; --card: #1a202a; --ink: #e7ebf1; --soft: #9aa6b6; --line: #2c3542; --accent: #7ea6ff;
    --wrong: #ff9288; --right: #6fd59b; --type-1: #b8620f; --type-2: #2f6ac0; --type-3: #218550; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 1100px; margin: 0 auto; padding: 32px 20px 56px; display: grid; gap: 16px; }
main > * { min-width: 0; }
h1 { margin: 2px 0; font-size: 28px; line-height: 1.2; overflow-wrap: anywhere; }
h2 { margin: 0; font-size: 17px; }
p { margin: 2px 0 10px; }
.soft, th, dt { color: var(--soft); }
.brand { color: var(--accent); font-weight: 700; }
section, .tile { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 18px 20px; overflow-x: auto; }
.notice { border-left: 4px solid var(--type-1); }
.row { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 230px), 1fr)); }
.row.wide { grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); }
.figure { font-size: 34px; font-weight: 700; line-height: 1.25; }
svg { width: 100%; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 8px 12px 8px 0; text-align: left; vertical-align: top; border-top: 1px solid var(--line); }
th { border-top: 0; font-size: 13px; font-weight: 600; white-space: nowrap; }
td { overflow-wrap: anywhere; }
.number { text-align: right; white-space: nowrap; }
meter { width: 100%; min-width: 80px; }
#findings table { table-layout: fixed; min-width: 720px; }
#findings small { display: block; color: var(--soft); }
.wrong { color: var(--wrong); white-space: pre-wrap; }
.right { color: var(--right); }
input { width: 100%; margin: 4px 0 8px; padding: 9px 12px; border: 1px solid var(--line); border-radius: 8px;
  background: var(--page); color: inherit; font: inherit; }
dl { margin: 8px 0 0; display: grid; grid-template-columns: max-content 1fr; gap: 4px 24px; }
dd { margin: 0; overflow-wrap: anywhere; }
@media print { input { display: none; } tr { break-inside: avoid; } }
`;
