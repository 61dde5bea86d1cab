// Everything that Python sends to the browser, and everything that the browser sends back.
// tests/test_javascript.py checks these types against the payloads of the running pages.
//
// A NumPy vector arrives as a `Vector` and a NumPy matrix as a `Vector[]`. A frame is one of the epochs that were
// sent: a long run leaves some out.

export type Vector = Float64Array;
export type Range = [low: number, high: number];
export type Point = [x: number, y: number];
/** A row is to be set aside, or brought back. */
export type Click = [row: number, isAside: boolean];

/** Each kind of component's payload. */
export interface Payloads {
  player: PlayerPayload;
  points: PointsPayload;
  editor: EditorPayload;
  still: StillPayload;
  rows: RowsPayload;
  sweep: SweepPayload;
  tuner: TunerPayload;
  samples: SamplesPayload;
  grades: GradesPayload;
  copy: CopyPayload;
  download: DownloadPayload;
  keeper: KeeperPayload;
}

/** Each kind of component's events, by the name of their handler in Python's `mount`. */
export interface Events {
  player: {
    view: View;
    /** A click on the landscape, in the units of its axes. */
    start: Point;
    /** Two points on the line that is being fitted by hand. */
    line: Point[];
    /** Ends fitting by hand. */
    resume: true;
    /** Asks for every frame around this epoch. */
    focus: number;
    aside: Click[];
  };
  editor: {
    /** `edit` counts the visitor's edits, and comes back in the payload that answers this one. */
    points: { x: number[]; y: number[]; edit: number };
  };
  still: { aside: Click[] };
  rows: { aside: Click[] };
  /** The position of a candidate. */
  tuner: { take: number };
  /** The position of a sample. */
  samples: { pick: number };
  sweep: { take: { optimizer: string; rate: number } };
  /** The positions of a student and a step. */
  grades: { open: number[] };
  points: Record<never, never>;
  copy: Record<never, never>;
  download: Record<never, never>;
  keeper: {
    /** What an earlier session of this tab stored. */
    restore: { index: string; contents: Record<string, string> };
    /** The digests of uploads that the tab should hold and lacks. */
    resend: string[];
    /** The browser refuses to store the work. */
    unable: true;
    /** The page is in a frame on another site, where it cannot upload. */
    framed: true;
  };
}

export type Kind = keyof Payloads;
export type Send<K extends Kind> = <Name extends keyof Events[K] & string>(name: Name, value: Events[K][Name]) => void;

export interface Axis {
  title: string;
  /** On a logarithmic axis, these are powers of ten. */
  range: Range;
  /** Values count days since 1970-01-01. */
  date?: boolean;
  /** Values count seconds, and are written as on a clock. */
  time?: boolean;
  log?: boolean;
  /** Ticks are at whole numbers only. */
  whole?: boolean;
  /** The names of the values 0, 1, 2, … */
  ticks?: string[];
}

// The player

export interface PlayerPayload {
  kind: "player";
  /** Changes with each new run or race. */
  id: string;
  /** Training goes on, and more frames will follow under the same `id`. */
  live: boolean;
  /** A lesson hides the best fit until the student has tried. */
  holdsBack: boolean;
  /** Changes with the data. A zoom lasts as long as this does. */
  dataKey: string;
  view: View;
  viewControls: ViewControls;
  writing: Writing;
  /** Each frame's epoch. A single step within an epoch is at a fraction. */
  epochs: Vector;
  /** When each frame is due, in seconds at normal speed. */
  times: Vector;
  /** Where the axis of epochs ends. */
  lastEpoch: number;
  tracks: Track[];
  loss: LossAxis;
  landscape: Landscape | null;
  /** A race has it only if its losses differ. */
  scene?: Scene;
  // A race has none of these.
  model?: ModelHistory;
  step?: StepHistory | null;
  batches?: Batches | null;
  earlyStop?: EarlyStop | null;
  /** Each frame's place among all that the run has. Neighbours differ by more than 1 where some were left out. */
  moments?: Vector;
  /** The visitor has changed nothing yet, so each chart says what it shows. */
  explains?: boolean;
  /** By the name of a slider's setting, where to fetch its `Previews`. A large job has none. */
  previews?: Record<string, string>;
}

/** Fetched, and not mounted. */
export interface Previews {
  /** By the text of the slider's notch. */
  byNotch: Record<string, Preview | undefined>;
}

/** A whole run in brief: its first epochs, and a few later ones. */
export interface Preview {
  epochs: Vector;
  lastEpoch: number;
  loss: Vector;
  path: Vector[];
  /** The parameters of its first epochs. */
  swings: Vector[];
  // The rest are of its end.
  parameters: Vector;
  numbers: Vector;
  rSquared: number;
  diverges: boolean;
}

export interface Batches {
  stepsAnEpoch: number;
  /** For frames 1, 2, …, as long as those are single steps: the labels of the rows in that step's batch. */
  rows: Vector[];
}

/** The epoch with the lowest held-out loss. */
export interface EarlyStop {
  epoch: number;
  loss: number;
  isLast: boolean;
  /** The held-out loss after it, if the run on show stops there. */
  rest: Series[];
}

export type Residuals = "none" | "lines" | "squares";

/** Python's `View`: what the player shows. */
export interface View {
  log_loss: boolean;
  residuals: Residuals;
  this_step: boolean;
  across: number;
  up: number;
  hidden: string[];
  by_hand: boolean;
  reveals: boolean;
  transformed: boolean;
  rmse: boolean;
  early_stop: boolean;
  confidence: number;
}

export interface Control<Choices = null> {
  label: string;
  help: string;
  /** Each value's label. */
  choices: Choices;
}

export interface ViewControls {
  log_loss: Control;
  residuals: Control<Record<Residuals, string>>;
  this_step: Control;
  across: Control;
  up: Control;
  by_hand: Control;
  reveals: Control;
  transformed: Control;
  early_stop: Control;
}

/** How to write an equation. Position 0 of `labels` and `reach` is the intercept's, even if there is none. */
export interface Writing {
  target: string;
  hasIntercept: boolean;
  labels: string[];
  /** How far a coefficient of 1 can move the prediction, as a share of the target's range. */
  reach: Vector;
}

/** One run, frame by frame. A run that ended early has fewer frames than `epochs`. */
export interface Track {
  label: string;
  loss: Vector;
  testLoss: Vector | null;
  /** The run's place on the landscape. */
  path: Vector[];
  /** In a race with a scene: what multiplies the scene's terms. */
  parameters?: Vector[];
}

export interface LossAxis {
  title: string;
  /** A word for it, beside a number. */
  name: string;
  /** The loss of the best fit. */
  best: number;
  /** See `epochAxis`. */
  squeeze: number;
  linear: Range;
  log: Range;
  /** A linear axis would hide most of the curve. */
  needsLog: boolean;
}

export interface Landscape {
  /** Changes with the meaning of the axes. */
  key: string;
  /** The positions in `names` of the weights across and up. With one weight, the objective runs up. */
  axes: number[];
  names: string[];
  /** The units across that are as far, for the optimizer, as one unit up. */
  aspect: number;
  ranges: Range[];
  best: Point;
  /** Contours, or the objective against the only weight. Each is a list of points. */
  curves: Vector[][];
  /** Lines along which the slope jumps, each as its two ends. */
  creases: Vector[][];
  /** The equation's numbers at the best fit, then their change for one unit along each of `axes`. */
  equations: Vector[];
}

/** The fit chart. A prediction is a row's terms times the parameters. */
export interface Scene extends StillDescription {
  /** `cloud` and `terms` arrive in the `PointsPayload` with this id. */
  pointsId: string;
  cloud: Cloud;
  /** For each point of the cloud. */
  terms: Vector[];
  /** The model's curve for each group. None if it cannot be drawn against one column. */
  curves: Curve[];
  /** Rising values of the target as written, then the same as the y axis shows them. Null if those are alike. */
  wayBack: Vector[] | null;
  /** The model is one straight line on these axes, and so can be fitted by hand. */
  isLine: boolean;
  /** The transformed axes differ from the original ones. */
  canTransform: boolean;
}

export interface PointsPayload extends Pick<Scene, "cloud" | "terms"> {
  kind: "points";
  id: string;
}

export interface Curve {
  role: string;
  /** The values of x at which it is drawn. */
  grid: Vector;
  terms: Vector[];
}

export interface ModelHistory {
  /** By frame: what multiplies the scene's terms. */
  parameters: Vector[];
  /** By frame: the intercept and coefficients as the equation writes them. */
  numbers: Vector[];
  /** How much each term varies. Times its parameter, that is the term's effect. */
  spreads: Vector;
  /** By frame. */
  rSquared: Vector;
  testRSquared: Vector | null;
  /** By frame: the learning rate, if it changes. */
  rates: Vector | null;
  marks: Marks;
  /** The names of the optimizer's weights. */
  names: string[];
  /** By frame: the optimizer's weights. Sent with a penalty. */
  weights: Vector[] | null;
  /** By frame: the loss plus the penalty, if there is a penalty. */
  objective: Vector | null;
}

/** How to draw what a residual costs. */
export interface Marks {
  /** The error from which the cost grows in a straight line, and no longer as a square. Null if it never does. */
  bend: number | null;
  /** The slope for points above the line, as a share of both sides' slopes. */
  above: number;
}

export interface StepHistory {
  /** The update rule, a line at a time. */
  formula: string[];
  /** By frame: the learning rate and, if the rule reads it, the step's number. */
  rates: Vector;
  counts: Vector | null;
  /** The rule's other settings, such as "μ = 0.9". */
  values: string[];
  context: string;
  /** Of the optimizer's weights. */
  names: string[];
  /** Each has values by frame, and then by weight. The last is the weights after the step. */
  columns: { title: string; values: Vector[] }[];
  /** For each weight shown: the position of its number in the equation, and the sum of weights that gives it. */
  conversions: { at: number; name: string; symbol: string; sum: string }[];
}

// The editor

export interface EditorPayload {
  kind: "editor";
  /** The run's id, or "" if the points cannot be fitted. */
  id: string;
  epoch: number;
  /** A line may break between these. */
  headline: string[];
  scene: StillDescription & { cloud: Cloud };
  /** The most points allowed. */
  limit: number;
  /** The last edit that the server has taken. */
  edit: number;
}

// Still charts

export interface StillPayload {
  kind: "still";
  charts: StillDescription[];
}

export interface StillDescription {
  /** Becomes the chart's `data-chart`. */
  name: string;
  title: string;
  note: string;
  /** A zoom lasts as long as this does. */
  key: string;
  xAxis: Axis;
  yAxis: Axis;
  series: Series[];
  cloud: Cloud | null;
  /** What the grey points are and, if there is a second text, the grey line. */
  aside: string[];
}

export type Dash = "solid" | "dash" | "dot";

export interface Series {
  x: Vector;
  y: Vector;
  /** The name of a colour in palette.css. */
  role: string;
  shape: Dash | "band";
  /** Shown in the legend, unless empty. */
  label: string;
}

/** Each list has an entry for each point. */
export interface Cloud {
  /** Absent where the points run across by their prediction. */
  x?: ArrayLike<number>;
  y: ArrayLike<number>;
  /** 0 for a training row, 1 if it is held out and 2 if it is set aside. */
  parts: ArrayLike<number>;
  rowLabels?: Vector;
  /** How far an error bar reaches to each side. */
  errors?: Vector;
  /** Each radius, as a multiple of the usual one. */
  sizes?: Vector;
  /** Positions in `groupNames`, which also choose the colour. */
  groups?: Vector;
  groupNames?: string[];
}

// A page of the table

export interface RowsPayload {
  kind: "rows";
  headings: string[];
  cells: string[][];
  rowLabels: Vector;
  /** 1 for each row that is set aside. */
  aside: Vector;
}

// The sweep

export interface SweepPayload {
  kind: "sweep";
  rates: number[];
  strips: Strip[];
  /** Whether a click may change the settings. */
  isOpen: boolean;
}

export interface Strip {
  optimizer: string;
  label: string;
  /** One for each rate. `strength` runs from 0 to 1. */
  cells: { status: "converged" | "unfinished" | "diverged"; strength: number; text: string }[];
}

// Choosing a degree or a penalty

export interface TunerPayload {
  kind: "tuner";
  chooser: StillDescription;
  detail: StillDescription | null;
  candidates: Candidate[];
  /** The candidate that is shown first. */
  shown: number;
}

export interface Candidate {
  /** Its place on the chooser. */
  x: number;
  y: number;
  text: string;
  /** Written over it, unless empty. */
  mark: string;
  /** What it adds to the detail. */
  overlay: Series[];
}

// Many samples. A sample that could not be fitted has NaN for each of its numbers.

export interface SamplesPayload {
  kind: "samples";
  /** Changes with the samples, which then gather afresh. */
  id: string;
  /** For each group's path, the heights by sample. */
  lines: { chart: StillDescription; paths: { role: string; x: Vector; heights: Vector[] }[] } | null;
  /** `bins` has each sample's. */
  histogram: { chart: StillDescription; edges: Vector; bins: Vector };
  intervals: { chart: StillDescription; ends: Vector[] } | null;
  /** By sample: 1 if it stands out, for the reason `why`. */
  standsOut: Vector;
  why: string;
  picked: number | null;
}

// A class's hand-ins

export interface GradesPayload {
  kind: "grades";
  /** For each step, or "". */
  questions: string[];
  rows: { name: string; score: string; cells: Grade[] }[];
}

export interface Grade {
  text: string;
  note: string;
  isRight: boolean | null;
  /** The hand-in has an experiment for this step. */
  opens: boolean;
}

// The copy button

export interface CopyPayload {
  kind: "copy";
  label: string;
  text: string;
}

// Downloads

export interface DownloadPayload {
  kind: "download";
  /** Where to fetch the file of the button's latest press. Each press has another. */
  address: string | null;
  fileName: string;
}

// The tab's own copy of its recent work

export interface KeeperPayload {
  kind: "keeper";
  session: string;
  /** This session has taken back what an earlier one stored, so that may now be overwritten. */
  isRestored: boolean;
  /** The server has been told so. */
  isFramed: boolean;
  index: string;
  /** The uploads that the index refers to. */
  digests: string[];
  /** By digest, those of them that have not been sent before. */
  contents: Record<string, string>;
}
