import { command } from "../api/process";
import type { TableRun } from "../copy/plan";

// What `decant saved --json` prints.

export interface JobRun {
  run: number;
  started: string;
  status: string;
  seconds: number;
  rows: number;
  error: string | null;
  tables?: TableRun[];
}

export interface SavedJob {
  name: string;
  kind: string;
  source: string | null;
  target: string | null;
  last_run: JobRun | null;
}

export interface Position {
  table: string;
  cursor: string | null;
  last_value: string | null;
}

export const listJobs = () => command<SavedJob[]>({ kind: "saved", verb: "list" });

export async function fetchJob(name: string) {
  const [job, history] = await Promise.all([
    command<SavedJob & { tables: Position[]; definition: string }>({
      kind: "saved",
      verb: "show",
      name,
    }),
    command<JobRun[]>({ kind: "saved", verb: "history", name }),
  ]);
  return { ...job, history };
}

/** `to` is a value of the cursor, or "start". */
export function resetJob(job: SavedJob, table: string, to: string) {
  return command({
    kind: "saved",
    verb: "reset",
    name: job.name,
    to,
    table: job.kind === "copy" ? table : undefined,
  });
}

export const deleteJob = (name: string) => command({ kind: "saved", verb: "delete", name });
