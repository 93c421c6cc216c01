import type { TopLevelSpec } from "vega-lite";
import { importOptional } from "../../../platform/optional-packages.js";
import type { Comparison } from "../comparison.js";
import { tokensOf } from "./format-tables.js";

export interface Plot {
  /** Its file's. */
  name: string;
  title: string;
  svg: string;
}

const NEEDED = { purpose: "Plotting", packages: ["vega", "vega-lite"] };
const ACCENT = "#1b5e85";
const INK = "#1d2733";

const STYLE = {
  background: "white",
  padding: 12,
  config: {
    font: "system-ui, sans-serif",
    view: { stroke: null },
    axis: {
      labelFontSize: 12,
      titleFontSize: 12,
      labelLimit: 280,
      labelColor: INK,
      gridColor: "#e8ecf0",
      domain: false,
      ticks: false,
      labelPadding: 8,
    },
    point: { filled: true, size: 70, opacity: 1, color: ACCENT },
    rule: { strokeWidth: 2, color: ACCENT },
    text: { fontSize: 12, color: INK },
  },
} as const;

const score = (field: string) =>
  ({
    field,
    type: "quantitative",
    title: "F1, with its 95% interval",
    scale: { zero: false, nice: true },
    axis: { tickCount: 6 },
  }) as const;

function specsOf({ arms, size, units }: Comparison): (Omit<Plot, "svg"> & { spec: TopLevelSpec })[] {
  const values = arms.map((arm) => ({ arm: arm.name, ...arm.overall.f1, tokens: tokensOf(arm) / size }));
  const byArm: TopLevelSpec = {
    ...STYLE,
    data: { values },
    width: 360,
    height: Math.max(36 * arms.length, 240),
    encoding: { y: { field: "arm", type: "nominal", sort: null, title: null } },
    layer: [
      { mark: "rule", encoding: { x: score("low"), x2: { field: "high" } } },
      { mark: "point", encoding: { x: score("value") } },
      {
        mark: { type: "text", dy: -12 },
        encoding: { x: score("value"), text: { field: "value", type: "quantitative", format: ".3f" } },
      },
    ],
  };
  const title = `Tokens per ${units.replace(/s$/, "")}`;
  const byTokens: TopLevelSpec = {
    ...STYLE,
    data: { values },
    width: 360,
    height: 240,
    encoding: { x: { field: "tokens", type: "quantitative", title, axis: { tickCount: 5 } } },
    layer: [
      { mark: { type: "rule", opacity: 0.5 }, encoding: { y: score("low"), y2: { field: "high" } } },
      {
        mark: "point",
        encoding: {
          y: score("value"),
          shape: { field: "arm", type: "nominal", sort: null, title: null },
          color: {
            field: "arm",
            type: "nominal",
            sort: null,
            title: null,
            legend: { labelFontSize: 12, labelLimit: 280 },
          },
        },
      },
    ],
  };
  const first = { name: "f1", title: "F1 by arm", spec: byArm };
  return values.some(({ tokens }) => tokens > 0)
    ? [first, { name: "f1-tokens", title: "F1 against tokens", spec: byTokens }]
    : [first];
}

/** Static SVG, in which Vega escapes the arms' names. There is no plot against tokens where none were spent. */
export async function drawPlots(comparison: Comparison): Promise<Plot[]> {
  const { View, parse } = await importOptional<typeof import("vega")>("vega", NEEDED);
  const { compile } = await importOptional<typeof import("vega-lite")>("vega-lite", NEEDED);
  return Promise.all(
    specsOf(comparison).map(async ({ spec, ...plot }) => ({
      ...plot,
      svg: await new View(parse(compile(spec).spec), { renderer: "none" }).toSVG(),
    })),
  );
}
