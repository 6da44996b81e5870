import { create } from "zustand";
import { call, type Diagnostic, diagnosticOf } from "../api/client";
import { failureIn, follow, type News, start, stop } from "../api/process";
import type { Table } from "../api/tasks";
import type { Edit } from "../document/drawing";
import { useDocument } from "../document/store";

export type Status = "running" | "finished" | "failed" | "stopped";

/** How a step or a job entry is doing. */
export interface Progress {
  name: string;
  status: Status;
  read: number;
  written: number;
  input: number;
  output: number;
  rejected: number;
  seconds: number;
  /** The seconds in which it was not waiting for another step. */
  busy: number;
}

export interface Run {
  id?: number;
  status: Status;
  /** The file's own steps or entries, by name. */
  parts: Record<string, Progress>;
  /** In a job, the steps of the transformation that ran last. */
  inner?: { name: string; steps: Progress[] };
  log: string[];
  problems: Diagnostic[];
  rejected: Record<string, Table>;
}

type RunEvent =
  | { event: "steps"; value: { name: string; depth: number; steps: Progress[] } }
  | { event: "entry"; value: Progress }
  | { event: "problem" | "failure"; value: Diagnostic }
  | { event: "rejected"; value: { step: string; table: Table } }
  | { event: "result"; value: Status };

const LOG_LINES_KEPT = 5000;

/** The last run of each file, by its path. */
const useRuns = create<Record<string, Run | undefined>>(() => ({}));

export function useRun<Part>(choose: (run: Run | undefined) => Part): Part {
  const path = useDocument((state) => state.edit?.path ?? "");
  return useRuns((runs) => choose(runs[path]));
}

function withEvent(run: Run, { event, value }: RunEvent): Run {
  switch (event) {
    case "steps":
      if (value.depth > 0) return { ...run, inner: value };
      return { ...run, parts: Object.fromEntries(value.steps.map((step) => [step.name, step])) };
    case "entry":
      // Added up over a transformation's steps, rows in and out would count each row many times.
      return { ...run, parts: { ...run.parts, [value.name]: { ...value, read: 0, written: 0 } } };
    case "rejected": {
      const rows = [...(run.rejected[value.step]?.rows ?? []), ...value.table.rows];
      return { ...run, rejected: { ...run.rejected, [value.step]: { ...value.table, rows } } };
    }
    case "result":
      return { ...run, status: value };
    case "problem":
      return { ...run, problems: [...run.problems, value] };
    case "failure":
      return { ...run, status: "failed", problems: [...run.problems, value] };
  }
}

function withNews(run: Run, { output, log, status }: News): Run {
  const events = output.map((line) => JSON.parse(line) as RunEvent);
  const next = events.reduce(withEvent, {
    ...run,
    log: [...run.log, ...log].slice(-LOG_LINES_KEPT),
  });
  if (status === null || next.status !== "running") return next;
  return withEvent(next, { event: "failure", value: failureIn(next.log, status).diagnostic });
}

async function watch(path: string, started: Promise<number>): Promise<void> {
  let run: Run = { status: "running", parts: {}, log: [], problems: [], rejected: {} };
  const show = (next: Run) => useRuns.setState({ [path]: (run = next) });
  show(run);
  try {
    const id = await started;
    show({ ...run, id });
    await follow(id, (news) => show(withNews(run, news)));
  } catch (error) {
    show(withEvent(run, { event: "failure", value: diagnosticOf(error) }));
  }
}

/** Runs the file as it stands in the page. */
export function startRun(edit: Edit, parameters: Record<string, string>, level: string): void {
  if (useRuns.getState()[edit.path]?.status === "running") return;
  void watch(edit.path, start({ kind: "run", edit, parameters, level }));
}

export function stopRun(path: string): void {
  const id = useRuns.getState()[path]?.id;
  if (id !== undefined) stop(id);
}

/** A run goes on when its tab is closed. */
export async function resumeRuns(): Promise<void> {
  for (const { id, path } of await call<{ id: number; path: string }[]>("runs")) {
    void watch(path, Promise.resolve(id));
  }
}

/** The step that kept the others waiting, once there is enough time to tell. */
export function slowestOf(parts: Progress[]): Progress | undefined {
  const slowest = parts.toSorted((left, right) => right.busy - left.busy)[0];
  return parts.length > 1 && slowest && slowest.busy >= 0.05 ? slowest : undefined;
}
