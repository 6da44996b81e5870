// A file as the page sees it. src/server/editing/drawing.h says how it is read and saved.

/** An option's value as YAML gives it: every scalar is a text. */
export type Value = string | null | Value[] | Values;
export interface Values {
  [key: string]: Value | undefined;
}

interface Part {
  /** Its place in the file; absent for a new one. */
  origin?: string;
}

/** A step or a job entry. */
export interface Element extends Part {
  id: string;
  name: string;
  description: string;
  type: string;
  /** Only those that are set. Null for a type that decant does not have. */
  options: Values | null;
  /** Absent where the file gives no position. */
  x?: number;
  y?: number;
  copies: string;
  distribute: boolean;
  drawn: boolean;
  onError?: { to: string } & Record<string, string>;
  parallel: boolean;
  /** Kettle can draw one entry several times. */
  number: string;
  start: boolean;
}

export type Follow = "always" | "on_success" | "on_failure";

export interface Hop extends Part {
  id: string;
  from: string;
  to: string;
  enabled: boolean;
  follow?: Follow;
}

export interface Note extends Part {
  id: string;
  text: string;
  x: number;
  y: number;
}

export interface Parameter extends Part {
  name: string;
  default: string;
  description: string;
}

export interface Connection extends Part {
  name: string;
  url: string;
  type: string;
  access: string;
  server: string;
  port: string;
  database: string;
  user: string;
  password: string;
  server_name: string;
  attributes: { name: string; value: string }[];
}

export interface Drawing {
  kind: "transformation" | "job" | "project";
  name: string;
  description: string;
  kettleBehaviour: boolean;
  uniqueConnections: boolean;
  parameters: Parameter[];
  connections: Connection[];
  notes: Note[];
  elements: Element[];
  hops: Hop[];
}

export type Syntax = "kettle" | "yaml";

/** An open file with its drawing, as the server takes it. */
export interface Edit {
  path: string;
  syntax: Syntax;
  /** The state of the file that the origins refer to. */
  base: string;
  /** The state that the file had on disk when it was last opened or saved. */
  revision: string;
  /** Keeps this page's unsaved edits apart from those of another on the same file. */
  tab: string;
  drawing: Drawing;
}

/** What the server sends in place of a stored password. */
export const PASSWORD_STAND_IN = /•••\d+•••/g;

export function newId(): string {
  return crypto.randomUUID();
}

export function sameName(left: string, right: string): boolean {
  return left.toLowerCase() === right.toLowerCase();
}

export function elementById(drawing: Drawing, id: string): Element | undefined {
  return drawing.elements.find((element) => element.id === id);
}

export function elementNamed(drawing: Drawing, name: string): Element | undefined {
  return drawing.elements.find((element) => sameName(element.name, name));
}
