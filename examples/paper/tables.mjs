// The paper's tables, from hunts as {target, domain, type, hops, strategy, rounds, figures}. `figures` is the list
// `rounds` of the hunt's summary.json. A figure that was not measured is an empty cell.

const distinct = (hunts, field) => [...new Set(hunts.map((hunt) => hunt[field]))];

const matching = (hunts, wanted) =>
  hunts.filter((hunt) => Object.entries(wanted).every(([field, value]) => hunt[field] === value));

/** Every combination of some fields' values that occurs, in order. */
const combinations = (hunts, [field, ...rest]) =>
  field === undefined
    ? [{}]
    : distinct(hunts, field).flatMap((value) =>
        combinations(matching(hunts, { [field]: value }), rest).map((others) => ({ [field]: value, ...others })),
      );

const roundsOf = (hunts) => Array.from({ length: hunts[0]?.rounds ?? 0 }, (_, round) => round);

const known = (values) => values.filter(Number.isFinite);

const mean = (values) => known(values).reduce((sum, value) => sum + value, 0) / known(values).length;

function median(values) {
  const sorted = known(values).sort((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

const share = (value) => (Number.isFinite(value) ? value.toFixed(3) : "");
const percent = (value) => (Number.isFinite(value) ? (100 * value).toFixed(1) : "");

/** Table 3: the last round's coverage against the random control's, as the mean over targets. */
function againstControl(hunts) {
  const cells = combinations(hunts, ["domain", "type"]).map((cell) => ({
    cell,
    coverages: ["paper", "random"].map((strategy) =>
      mean(matching(hunts, { ...cell, strategy }).map(({ figures }) => figures.at(-1)?.coverage)),
    ),
  }));
  return [
    ["domain", "type", "coverage", "random coverage"],
    ...cells.map(({ cell, coverages }) => [cell.domain, cell.type, ...coverages.map(share)]),
    ["average", "", ...[0, 1].map((i) => share(mean(cells.map(({ coverages }) => coverages[i]))))],
  ];
}

/** Table 4: the median accuracy and the median change from round 0, over targets and types. */
function medians(hunts) {
  const domains = distinct(hunts, "domain");
  return [
    ["round", ...domains.flatMap((domain) => [`${domain} accuracy`, `${domain} change %`])],
    ...roundsOf(hunts).map((round) => [
      round,
      ...domains.flatMap((domain) => {
        const own = matching(hunts, { domain }).map(({ figures }) => figures[round]);
        const change = round === 0 ? 0 : median(own.map((figures) => figures?.relativeChange));
        return [share(median(own.map((figures) => figures?.accuracy))), percent(change)];
      }),
    ]),
  ];
}

/** Table 12: round 0's accuracy by hops. */
function byHops(hunts) {
  const lengths = distinct(hunts, "hops");
  return [
    ["target", "domain", "type", ...lengths.map((hops) => `${hops}-hop`)],
    ...combinations(hunts, ["target", "domain", "type"]).map((row) => [
      ...Object.values(row),
      ...lengths.map((hops) => percent(matching(hunts, { ...row, hops })[0]?.figures[0]?.accuracy)),
    ]),
  ];
}

/** Tables 13 to 15: one figure for each target and round, by domain and type. */
function byRound(hunts, field, format) {
  const columns = combinations(hunts, ["domain", "type"]);
  return [
    ["target", "round", ...columns.map(({ domain, type }) => `${domain} ${type}`)],
    ...distinct(hunts, "target").flatMap((target) =>
      roundsOf(hunts).map((round) => [
        target,
        round,
        ...columns.map((column) => format(matching(hunts, { target, ...column })[0].figures[round]?.[field])),
      ]),
    ),
  ];
}

export function tablesOf(hunts) {
  const adaptive = matching(hunts, { strategy: "paper" });
  const oneHop = matching(adaptive, { hops: 1 });
  return {
    "table-3": againstControl(matching(hunts, { hops: 1 })),
    "table-4": medians(oneHop),
    "table-12": byHops(adaptive.filter(({ type }) => type !== "wh")),
    "table-13": byRound(oneHop, "accuracy", percent),
    "table-13-random": byRound(matching(hunts, { strategy: "random" }), "accuracy", percent),
    "table-14": byRound(matching(adaptive, { hops: 2 }), "accuracy", percent),
    "table-15": byRound(oneHop, "coverage", share),
  };
}

/** A name that a spreadsheet would run as a formula gets an apostrophe. */
function csvCell(value) {
  const text = /^\s*[=+\-@]/.test(value) && Number.isNaN(Number(value)) ? `'${value}` : String(value);
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const csvOf = (rows) => rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
