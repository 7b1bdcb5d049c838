interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds: its start, its length, and the thread's processor time in it. */
  ts: number;
  dur?: number;
  tdur?: number;
}

export const TRACE_CATEGORIES = ['toplevel', 'blink.user_timing'];

/** For each frame that left a mark, its longest task on the page's thread, in milliseconds. */
export function listLongestTasks(trace: string, clock: 'dur' | 'tdur'): number[] {
  const events = (JSON.parse(trace) as { traceEvents: TraceEvent[] }).traceEvents.sort((a, b) => a.ts - b.ts);
  const { pid, tid } = events.find(({ name }) => name === 'frame')!;
  const longestMs: number[] = [];
  for (const event of events.filter((each) => each.pid === pid && each.tid === tid)) {
    if (event.name === 'frame') longestMs.push(0);
    else if (longestMs.length > 0) longestMs.push(Math.max(longestMs.pop()!, (event[clock] ?? 0) / 1000));
  }
  // The last holds the benchmark's own ending.
  return longestMs.slice(0, -1);
}
