// Panel builders that both dashboards use.
import type { Builder } from "@grafana/grafana-foundation-sdk/cog";
import * as common from "@grafana/grafana-foundation-sdk/common";
import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";
import { DataqueryBuilder, PromQueryFormat } from "@grafana/grafana-foundation-sdk/prometheus";
import { PanelBuilder as Stat } from "@grafana/grafana-foundation-sdk/stat";
import { PanelBuilder as Table } from "@grafana/grafana-foundation-sdk/table";
import { PanelBuilder as Timeseries } from "@grafana/grafana-foundation-sdk/timeseries";

const DATASOURCE = { type: "prometheus", uid: "$datasource" };
const TAG = "halluhunter";

export interface Panel {
  title: string;
  description: string;
  /** PromQL queries, keyed by their legends. */
  queries: Record<string, string>;
  unit: string;
  /** In grid columns, out of 24. */
  width: number;
  /** The base colour, then [threshold, colour] pairs. */
  thresholds?: [string, ...[number, string][]];
}

function thresholdsOf([base, ...steps]: NonNullable<Panel["thresholds"]>): dashboard.ThresholdsConfigBuilder {
  return new dashboard.ThresholdsConfigBuilder()
    .mode(dashboard.ThresholdsMode.Absolute)
    .steps([{ value: null, color: base }, ...steps.map(([value, color]) => ({ value, color }))]);
}

const queriesOf = ({ queries }: Panel): DataqueryBuilder[] =>
  Object.entries(queries).map(([legend, expr], i) =>
    new DataqueryBuilder()
      .refId(String.fromCharCode(65 + i))
      .datasource(DATASOURCE)
      .expr(expr)
      .legendFormat(legend),
  );

function described<Kind extends Stat | Table | Timeseries>(builder: Kind, panel: Panel, height: number): Kind {
  const { title, description, unit, width, thresholds = ["text"] } = panel;
  builder.title(title).description(description).datasource(DATASOURCE).unit(unit).span(width).height(height);
  builder.thresholds(thresholdsOf(thresholds));
  return builder;
}

/** Shows the current value of each series. */
export const stat = (panel: Panel): Stat =>
  described(new Stat(), panel, 5)
    .targets(queriesOf(panel).map((query) => query.instant()))
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(["lastNotNull"]))
    .graphMode(common.BigValueGraphMode.None)
    .colorMode(common.BigValueColorMode.Value)
    .textMode(
      Object.keys(panel.queries)[0]!.includes("{{")
        ? common.BigValueTextMode.ValueAndName
        : common.BigValueTextMode.Value,
    );

/** Words and colours in place of the values 0, 1, 2 and so on. */
export const named = (...states: [text: string, color: string][]): dashboard.ValueMapping[] => [
  {
    type: dashboard.MappingType.ValueToText,
    options: Object.fromEntries(states.map(([text, color], index) => [index, { text, color, index }])),
  },
];

export const graph = (panel: Panel): Timeseries =>
  described(new Timeseries(), panel, 8)
    .targets(queriesOf(panel).map((query) => query.range()))
    .min(0)
    .fillOpacity(8)
    .showPoints(common.VisibilityMode.Auto)
    .thresholdsStyle(
      new common.GraphThresholdsStyleConfigBuilder().mode(
        panel.thresholds ? common.GraphThresholdsStyleMode.Dashed : common.GraphThresholdsStyleMode.Off,
      ),
    )
    .legend(
      new common.VizLegendOptionsBuilder()
        .showLegend(true)
        .displayMode(common.LegendDisplayMode.List)
        .placement(common.LegendPlacement.Bottom),
    )
    .tooltip(
      new common.VizTooltipOptionsBuilder().mode(common.TooltipDisplayMode.Multi).sort(common.SortOrder.Descending),
    );

export const stacked = (panel: Panel): Timeseries =>
  graph(panel).fillOpacity(40).stacking(new common.StackingConfigBuilder().mode(common.StackingMode.Normal));

/** A row for each series and a column for each label. The value's column has the query's legend, or is hidden. */
export function table(panel: Panel): Table {
  const [heading] = Object.keys(panel.queries);
  // No panel unit, because Grafana would also apply a time unit to the label columns.
  return described(new Table(), { ...panel, unit: "none" }, 8)
    .overrideByFieldType("number", [{ id: "unit", value: panel.unit }])
    .targets(queriesOf(panel).map((query) => query.instant().format(PromQueryFormat.Table)))
    .withTransformation({
      id: "organize",
      options: { excludeByName: { Time: true, Value: !heading }, renameByName: { Value: heading } },
    });
}

export const coloured = (builder: Timeseries, colours: Record<string, string>): Timeseries =>
  builder.overrides(
    Object.entries(colours).map(([name, fixedColor]) => ({
      matcher: { id: "byName", options: name },
      properties: [{ id: "color", value: { mode: "fixed", fixedColor } }],
    })),
  );

const variable = (label: string, title: string, series: string): dashboard.QueryVariableBuilder =>
  new dashboard.QueryVariableBuilder(label)
    .label(title)
    .datasource(DATASOURCE)
    .query(`label_values(${series}, ${label})`)
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .sort(dashboard.VariableSort.AlphabeticalAsc);

/** "All" also matches a series without the label, as `namespace` is outside Kubernetes. */
const orAll = (builder: dashboard.QueryVariableBuilder): dashboard.QueryVariableBuilder =>
  builder.includeAll(true).allValue(".*").current({ text: "All", value: "$__all" });

export interface Board {
  name: string;
  description: string;
  /** The default time range. */
  period: string;
  /** Rows of panels, keyed by their headings. */
  rows: Record<string, Builder<dashboard.Panel>[]>;
}

export function build(slug: string, { name, description, period, rows }: Board): dashboard.Dashboard {
  const builder = new dashboard.DashboardBuilder(`HalluHunter / ${name}`)
    .uid(`${TAG}-${slug}`)
    .description(description)
    .tags([TAG])
    .time({ from: `now-${period}`, to: "now" })
    .refresh("1m")
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .link(
      new dashboard.DashboardLinkBuilder("HalluHunter")
        .type(dashboard.DashboardLinkType.Dashboards)
        .tags([TAG])
        .includeVars(true),
    )
    .variables([
      new dashboard.DatasourceVariableBuilder("datasource").label("Data source").type("prometheus"),
      orAll(variable("namespace", "Namespace", "halluhunter_ready")),
      variable("job", "Release", 'halluhunter_ready{namespace=~"$namespace"}'),
      orAll(variable("target", "Target", 'halluhunter_target_info{namespace=~"$namespace",job="$job"}')).multi(true),
    ]);
  for (const [heading, panels] of Object.entries(rows)) {
    builder.withRow(new dashboard.RowBuilder(heading));
    for (const panel of panels) builder.withPanel(panel);
  }
  const built = builder.build();
  return { ...built, panels: built.panels!.map((panel, i) => ({ ...panel, id: i + 1 })) };
}
