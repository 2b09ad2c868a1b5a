// The data that html_writer.cpp puts in the page. Times are in nanoseconds, and names are escaped.

/** An integer, as a string where a double could not hold it. */
type Exact = number | string;

type Kind = "event" | "value" | "timer" | "sampled";

interface Measures {
  /** Null for a timer of unknown nesting. */
  self: number | null;
  /** Calls that had not ended. */
  open: number;
  /** Half the 95% confidence interval of a sampled scope's time. */
  margin: number;
  mean: number;
  /** Min, p50, p90, p99, p99.9 and max; none if no call was timed. */
  marks: Exact[];
  buckets: [low: number, high: number, count: number][];
}

type KeyRow = [key: string, module: string, count: Exact, time?: number, measures?: Measures];

interface Section {
  category: string;
  kind: Kind;
  count: Exact;
  open: number;
  /** Null for timers of unknown nesting, which have no total. */
  time: number | null;
  margin: number;
  /** The indexes of the rows whose counts are lower bounds. */
  lowerBounds: number[];
  rows: KeyRow[];
}

type TreeRow = [
  key: string, module: string, category: string,
  calls: Exact, depth: number, total: number, self: number,
];

type Sides = "" | "before" | "after" | "both";

/** One figure of a key or a category. It is null on a side that lacks it. */
type ChangeRow = [
  key: string, module: string, category: string, kind: Kind, status: string,
  figure: "count" | "sum" | "time" | "p50" | "p99" | "max",
  before: Exact | null, after: Exact | null, margin: number,
  costChange: number, openSides: Sides, lowerBoundSides: Sides,
];

interface PageData {
  byModule: boolean;
  notices: string[];
  footnotes: string[];
  processes: { command: string; host: string; runs: number; wall: number }[];
}

interface ReportData extends PageData {
  type: "report";
  /** By falling time. */
  sections: Section[];
  /** Depth first. */
  tree: TreeRow[];
  sampledTree: TreeRow[];
}

interface DiffData extends PageData {
  type: "diff";
  leftOut: number;
  totals: ChangeRow[];
  /** The largest relative changes, of those that are not among the first. */
  standouts: ChangeRow[];
  changes: ChangeRow[];
}
