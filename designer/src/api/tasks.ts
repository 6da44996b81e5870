import type { Edit } from "../document/drawing";
import { type Diagnostic, Failure } from "./client";
import { complete, failureIn, type Watch } from "./process";

export interface Field {
  name: string;
  type: string;
  length: number;
  precision: number;
}

export interface Table {
  fields: Field[];
  rows: (string | null)[][];
}

export interface Check {
  problems: Diagnostic[];
  hops: { from: string; to: string; fields: Field[] }[];
  calls: { from: string; path: string }[];
  variables: string[];
  fileConnections: string[];
  projectConnections: string[];
}

export interface TableShape {
  table: string;
  columns: { name: string; type: string; nativeType: string; nullable: boolean }[];
  key: string[];
}

export interface Listing {
  folder: string;
  files: { name: string; isFolder: boolean; size: number; modified: number }[];
  more: number;
}

export interface TextFile {
  path: string;
  charset: string;
}

export interface Dialect {
  separator: string;
  quote: string;
  header: boolean;
  skipLines: string;
}

export type FieldGuess = Record<
  "name" | "type" | "format" | "decimal" | "grouping" | "doubt",
  string
>;

/** Each task of src/server/tasks, as its request and its result. */
interface Tasks {
  check: [object, Check];
  preview: [{ step: string; rows: number }, Table];
  tables: [{ connection: string }, { place: string; tables: string[] }];
  columns: [{ connection: string; tables: string[] }, TableShape[]];
  rows: [{ connection: string; table: string }, Table];
  ddl: [{ connection: string; table: string; fields: Field[] }, string[]];
  execute: [{ connection: string; sql: string }, number];
  browse: [{ path: string }, Listing];
  sample: [TextFile, string];
  fields: [TextFile & Dialect, FieldGuess[]];
}

/** With an `edit`, paths and connections mean what they would in that file. */
export async function task<Kind extends keyof Tasks>(
  kind: Kind,
  request: Tasks[Kind][0] & { edit?: Edit },
  watch: Watch = {},
): Promise<Tasks[Kind][1]> {
  const { status, output, log } = await complete({ kind, ...request }, watch);
  for (const line of output) {
    const { event, value } = JSON.parse(line) as { event: string; value: unknown };
    if (event === "result") return value as Tasks[Kind][1];
    if (event === "failure") throw new Failure(value as Diagnostic);
  }
  throw failureIn(log, status);
}
