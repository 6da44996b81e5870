import type { Diagnostic } from "../api/client";
import type { TableShape } from "../api/tasks";

/** A database by its connection's name, or a folder. */
export interface Place {
  isFolder: boolean;
  name: string;
}

export interface CopyPlan {
  source?: Place;
  target?: Place;
  format: string;
  tables: string[];
  incremental: boolean;
  /** By table, where the suggestion was changed. "" copies that table whole. */
  cursors: Record<string, string>;
  /** For the tables that are copied whole. "" needs an empty target. */
  mode: string;
}

/** What `decant copy --json` says of one table, and of a whole run. */
export interface TableRun {
  table: string;
  target: string;
  status: string;
  rows: number;
  seconds: number;
  cursor: string | null;
  last_value: string | null;
  error: string | null;
}

export interface CopyReport {
  job: string | null;
  status: string;
  seconds: number;
  tables: TableRun[];
  errors: Diagnostic[];
}

const isTime = ({ type }: { type: string }) => type === "Date" || type === "Timestamp";

export function possibleCursors({ columns }: TableShape): TableShape["columns"] {
  return columns.filter((column) => column.type === "Integer" || isTime(column));
}

/** A time of change finds updated rows too. Failing that, a numbered key or a time of creation finds new ones. */
export function suggestedCursor(shape: TableShape): string {
  const times = shape.columns.filter(isTime);
  const isNumberedKey = ({ name, type }: { name: string; type: string }) =>
    type === "Integer" &&
    (shape.key.length > 0 ? shape.key.join() === name : name.toLowerCase() === "id");
  const best =
    times.find(({ name }) => /updat|modif|chang/i.test(name)) ??
    shape.columns.find(isNumberedKey) ??
    times.find(({ name }) => /creat|insert|load/i.test(name));
  return best?.name ?? "";
}

export function cursorOf(plan: CopyPlan, shape: TableShape): string {
  return plan.incremental ? (plan.cursors[shape.table] ?? suggestedCursor(shape)) : "";
}

/** The `copy` key of a copy's YAML file. */
export function specOf(plan: CopyPlan, shapes: TableShape[]): object {
  const tables = shapes.map((shape) => {
    const incremental = cursorOf(plan, shape);
    return incremental
      ? { name: shape.table, incremental }
      : { name: shape.table, mode: plan.mode || undefined };
  });
  const format = plan.target?.isFolder ? plan.format : undefined;
  return { source: plan.source?.name, target: plan.target?.name, format, tables };
}
