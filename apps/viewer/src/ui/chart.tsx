import type { EChartsOption, LineSeriesOption } from "echarts";
import { BarChart, LineChart } from "echarts/charts";
import {
  GridComponent,
  LegendComponent,
  MarkLineComponent,
  TooltipComponent,
} from "echarts/components";
import { type ECharts, init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import {
  createContext,
  type ReactNode,
  useContext,
  useEffect,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import { number } from "./format.ts";

use([
  BarChart,
  LineChart,
  GridComponent,
  LegendComponent,
  MarkLineComponent,
  TooltipComponent,
  SVGRenderer,
]);

/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
const COLOURS = ["#2b83c6", "#e06c1f", "#109e73", "#c86aa4", "#c79a00", "#8a8f9c"];
const DASHES: ("solid" | number[])[] = ["solid", [7, 4], [2, 3], [10, 3, 2, 3], [14, 5], [4, 7]];

/** The nth line of a chart, told from the others by its dashes as well as its colour. */
export function line(n: number, series: LineSeriesOption): LineSeriesOption {
  const lineStyle = { width: 2, type: DASHES[(n + Math.floor(n / 6)) % 6] };
  return { type: "line", color: COLOURS[n % 6], symbol: "none", lineStyle, ...series };
}

/** A shaded band between two lines, from rows of x, low and high. */
export function band(
  n: number,
  rows: readonly (readonly number[])[],
  opacity: number,
  name?: string,
): LineSeriesOption[] {
  const shared = {
    stack: `band ${n} ${name}`,
    stackStrategy: "all",
    silent: true,
    lineStyle: { opacity: 0 },
    tooltip: { show: false },
  } as const;
  return [
    line(n, { ...shared, data: rows.map(([x, low]) => [x, low]) }),
    line(n, {
      ...shared,
      name,
      areaStyle: { opacity },
      data: rows.map(([x, low, high]) => [x, high - low]),
    }),
  ];
}

/** A value axis, with its name beside it. */
export function axis(
  name: string,
  format: (value: number) => string = number,
  more: object = {},
): object {
  return {
    type: "value",
    name,
    nameLocation: "middle",
    nameGap: 28,
    axisLabel: { formatter: (value: number) => format(value), hideOverlap: true },
    ...more,
  };
}

/** A tooltip with every series' value at the pointer. */
export function tooltip(format: (value: number) => string = number): EChartsOption["tooltip"] {
  return {
    trigger: "axis",
    axisPointer: {
      label: { formatter: ({ value }) => (typeof value === "number" ? number(value) : `${value}`) },
    },
    valueFormatter: (value) => (typeof value === "number" ? format(value) : "–"),
  };
}

const dark = matchMedia("(prefers-color-scheme: dark)");

function onSchemeChange(notify: () => void): () => void {
  dark.addEventListener("change", notify);
  return () => dark.removeEventListener("change", notify);
}

function themeOf(isDark: boolean): object {
  const [ink, soft, rule, card] = isDark
    ? ["#e6e8ee", "#a3aab9", "#303644", "#1b1f29"]
    : ["#1c2230", "#596275", "#e3e6ed", "#fff"];
  const lineStyle = { color: rule };
  const anyAxis = {
    axisLine: { lineStyle },
    axisTick: { lineStyle },
    splitLine: { lineStyle },
    axisLabel: { color: soft },
    nameTextStyle: { color: soft },
  };
  return {
    color: COLOURS,
    textStyle: { color: soft, fontFamily: "system-ui, sans-serif" },
    valueAxis: anyAxis,
    categoryAxis: anyAxis,
    legend: {
      textStyle: { color: ink },
      inactiveColor: rule,
      pageTextStyle: { color: soft },
      pageIconColor: soft,
    },
    tooltip: { backgroundColor: card, borderColor: rule, textStyle: { color: ink }, confine: true },
  };
}

const HEIGHT = 260;

interface ChartProps {
  /** What it shows, for those who cannot see it. */
  readonly name: string;
  readonly option: EChartsOption;
  readonly height?: number;
}

/** Drawing takes a while, so an editor keeps only the charts that are in view. */
export const DrawsOnlyInView = createContext(false);

export function Chart(props: ChartProps): ReactNode {
  return useContext(DrawsOnlyInView) ? <ChartInView {...props} /> : <DrawnChart {...props} />;
}

function ChartInView({ height = HEIGHT, ...props }: ChartProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [isInView, setInView] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) =>
      setInView(entries.at(-1)?.isIntersecting === true),
    );
    observer.observe(box.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={box} style={{ height }}>
      {isInView && <DrawnChart {...props} height={height} />}
    </div>
  );
}

function DrawnChart({ name, option, height = HEIGHT }: ChartProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts>(null);
  const isDark = useSyncExternalStore(onSchemeChange, () => dark.matches);
  useEffect(() => {
    const made = init(box.current, themeOf(isDark), { renderer: "svg" });
    const observer = new ResizeObserver(() => made.resize());
    observer.observe(box.current as HTMLElement);
    chart.current = made;
    return () => {
      observer.disconnect();
      made.dispose();
    };
  }, [isDark]);
  useEffect(() => {
    const legend = option.legend && {
      type: "scroll",
      top: 0,
      left: 0,
      itemWidth: 30,
      ...option.legend,
    };
    const grid = {
      left: 8,
      right: 14,
      top: legend ? 46 : 22,
      bottom: 8,
      outerBounds: { left: 0, right: 0, top: 0, bottom: 0 },
    };
    chart.current?.setOption({ animation: false, darkMode: isDark, grid, ...option, legend }, true);
  }, [option, isDark]);
  return <div ref={box} className="chart" role="img" aria-label={name} style={{ height }} />;
}

export function percentAxis(more: object = {}): object {
  // Left to itself, the axis would round a share near 1 up to 120%.
  const max = ({ max }: { max: number }): number | null =>
    max > 0.8 && max <= 1 + 1e-9 ? 1 : null;
  return axis("", (share) => `${number(100 * share)}%`, { max, ...more });
}
