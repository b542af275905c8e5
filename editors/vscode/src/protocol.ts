// What the server adds to LSP. docs/protocol.md describes it.

export interface Status {
  uri: string;
  state: "loading" | "ready" | "incomplete" | "stale" | "untrusted" | "failed";
  message: string;
}

export interface Place {
  uri: string;
  range: { start: { line: number; character: number }; end: { line: number; character: number } };
}

export interface ControlFlow {
  dot: string;
  /** Block N is the node `bN`. */
  blocks: (Place | null)[];
  /** The blocks at the cursor. */
  current: number[];
  isStale: boolean;
}

/** To the graph's panel: a graph, or why there is none. */
export type GraphUpdate = Pick<ControlFlow, "dot" | "current"> | string;

/** From the graph's panel. */
export type GraphEvent = "ready" | { clicked: number };
