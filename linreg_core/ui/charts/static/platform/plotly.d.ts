// The part of Plotly's documented interface that the charts use. main.js loads Plotly as a global.

/** Dates are ISO strings. */
export type Values = ArrayLike<number> | string[];

export interface LineStyle {
  color?: string;
  width?: number;
  dash?: "solid" | "dash" | "dot";
}

export interface Trace {
  x?: Values;
  y?: Values;
  mode?: "lines" | "markers";
  name?: string;
  uid?: string;
  line?: LineStyle;
  marker?: { symbol: "star"; size: number; color: string };
  fill?: "toself";
  fillcolor?: string;
  hoverinfo?: "skip";
}

export interface Font {
  family?: string;
  size: number;
  color?: string;
}

export interface LayoutAxis {
  title?: { text: string; standoff: number; font: Font };
  type?: "linear" | "log" | "date";
  range?: (number | string)[];
  gridcolor?: string;
  zerolinecolor?: string;
  automargin?: boolean;
  exponentformat?: "e";
  minexponent?: number;
  minorloglabels?: "complete";
  tickformat?: string;
  tickvals?: number[];
  ticktext?: string[];
  dtick?: number | "D2";
  nticks?: number;
  scaleanchor?: "x";
  scaleratio?: number;
}

export interface Layout {
  width?: number;
  height?: number;
  margin?: { l: number; r: number; t: number; b: number };
  paper_bgcolor?: string;
  plot_bgcolor?: string;
  showlegend?: boolean;
  hovermode?: false;
  dragmode?: false | "zoom";
  font?: Font;
  xaxis?: LayoutAxis;
  yaxis?: LayoutAxis;
}

/** Plotly adds these to an element when it first draws there. */
export interface PlotElement extends HTMLDivElement {
  data?: Trace[];
  layout?: Layout;
  on?(name: "plotly_relayout", listener: (change: Record<string, unknown>) => void): void;
  on?(name: "plotly_afterplot" | "plotly_doubleclick", listener: () => void): void;
}

export interface Animation {
  transition: { duration: number };
  frame: { duration: number; redraw: boolean };
  mode: "immediate";
}

declare global {
  const Plotly: {
    react(plot: PlotElement, traces: Trace[], layout: Layout, config: Record<string, boolean>): Promise<unknown>;
    animate(plot: PlotElement, frame: { data: Trace[]; traces: number[] }, options: Animation): Promise<unknown>;
    toImage(plot: PlotElement, options: { format: "svg"; width: number; height: number }): Promise<string>;
    purge(plot: PlotElement): void;
  };
}
