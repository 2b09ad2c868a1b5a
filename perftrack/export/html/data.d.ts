// The data that html_writer.cpp and html_table.cpp put in the page. Names are escaped. Figures are
// finished text, the same as in the other reports; the numbers beside them only sort and draw.

/** An integer, as a string where a double could not hold it. */
type Exact = number | string;

/** A count, a word, or a text and its number. */
type Cell = number | string | [text: string, value: number];

interface Column {
  title: string;
  type: "figure" | "word" | "bar" | "sparkline";
  /** Where room is short, the highest goes first. A column with 0 always stays. */
  dispensable: number;
  addsUp: "" | "count" | "sum" | "time";
}

interface Plot {
  /** Says so if only some calls were timed. */
  note: string;
  /** From the min to the max. */
  percentiles: [name: string, text: string, value: number][];
  /** Only one of these two has entries. */
  few: [value: string, count: string, share: string][];
  buckets: [low: number, high: number, count: number][];
}

interface Extras {
  depth: number;
  trend?: "up" | "down";
  /** In a tree, the first figure of this row and its later siblings together. */
  rest?: string;
  plot?: Plot;
  /** An index into `intervals`, and an amount for each column that adds up. Times are in ns. */
  series?: [interval: number, ...amounts: Exact[]][];
  /** The rate in equal steps of time, where 99 is the `peak` per second. */
  rates?: number[];
  peak?: string;
}

/** A blank name is empty. A row with no cells has those of the row above. */
type Row = [names: string[], cells: Cell[], extras?: Extras];

interface TableData {
  title: string;
  notes: string[];
  /** The titles of the names. */
  names: string[];
  columns: Column[];
  /** Those of a tree come depth first. */
  rows: Row[];
  /** In a tree, the first figure of all the roots together. */
  whole?: string;
}

interface Section {
  category: string;
  kind: "event" | "value" | "timer" | "sampled";
  keys: TableData;
  callers: TableData | null;
  spread: TableData | null;
  intervals: TableData | null;
  stacks: TableData[];
}

/** What one snapshot is of. */
interface Source {
  side: "" | "Before" | "After";
  names: string[];
  facts: string[];
}

/** In milliseconds from the start of the run. */
type Span = [start: number, end: number];

interface PageData {
  /** Stands in place of the tables, if there is nothing to show. */
  verdict: string;
  sources: Source[];
  notices: string[];
  footnotes: string[];
}

interface ReportData extends PageData {
  type: "report";
  intervals: Span[];
  overview: TableData | null;
  sections: Section[];
  tree: TableData | null;
  sampledTree: TableData | null;
}

interface DiffData extends PageData {
  type: "diff";
  totals: TableData | null;
  changes: TableData | null;
  standouts: TableData | null;
}
