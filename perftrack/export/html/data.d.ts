// The data that html_writer.cpp puts in the page. Times are in nanoseconds, and names are escaped.

/** An integer, as a string where a double could not hold it. */
type Exact = number | string;

type Kind = "event" | "value" | "timer" | "sampled";

interface Measures {
  self: number;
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
  time: number;
  margin: number;
  rows: KeyRow[];
}

type TreeRow = [
  key: string, module: string, category: string,
  calls: Exact, depth: number, total: number, self: number,
];

type ChangeRow = [
  key: string, module: string, category: string, kind: Kind, status: string,
  before: Exact, after: Exact, timeChange: number, margin: number,
];

interface PageData {
  byModule: boolean;
  notices: string[];
  costs: string[];
  processes: { command: string; host: string; runs: number; wall: number }[];
}

interface ReportData extends PageData {
  type: "report";
  /** By falling time. */
  sections: Section[];
  /** Depth first. */
  tree: TreeRow[];
}

interface DiffData extends PageData {
  type: "diff";
  leftOut: number;
  totals: ChangeRow[];
  changes: ChangeRow[];
}
