import { call } from "../api/client";
import type { Drawing, Element, Value } from "../document/drawing";

export type Role =
  | "plain"
  | "field"
  | "step"
  | "target"
  | "info"
  | "connection"
  | "table"
  | "schema"
  | "path"
  | "folder"
  | "document"
  | "charset"
  | "sql"
  | "javascript"
  | "long"
  | "password"
  | "condition";

export interface JsonSchema {
  type?: string | string[];
  enum?: (string | number | boolean)[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  anyOf?: JsonSchema[];
  description?: string;
}

/** An option as its type declares it. */
export interface OptionSpec {
  key: string;
  kind: "text" | "flag" | "number" | "choice" | "list" | "texts" | "custom";
  role: Role;
  help: string;
  required: boolean;
  yamlOnly: boolean;
  default: Value;
  choices: { value: string; yamlOnly: boolean }[];
  items: OptionSpec[];
  schema: JsonSchema;
}

export interface ElementType {
  name: string;
  /** Kettle's identifiers, with "|" between them; empty where Kettle has no such type. */
  kettle: string;
  family: string;
  summary: string;
  source: boolean;
  sideEffects: boolean;
  options: OptionSpec[];
}

let catalog: Record<"steps" | "entries", ElementType[]> = { steps: [], entries: [] };

/** Every type spells these keys alike, so they say what they hold where no role is declared. */
const ROLES_BY_KEY: Record<string, Role> = {
  table: "table",
  schema: "schema",
  encoding: "charset",
  charset: "charset",
  file: "path",
  folder: "folder",
  password: "password",
};

function withRole(spec: OptionSpec): OptionSpec {
  const isCondition = spec.kind === "custom" && ["where", "condition"].includes(spec.key);
  const isText = spec.kind === "text" || spec.kind === "custom";
  const implied = isCondition ? "condition" : isText ? ROLES_BY_KEY[spec.key] : undefined;
  const role = spec.role === "plain" ? (implied ?? "plain") : spec.role;
  return { ...spec, role, items: spec.items.map(withRole) };
}

export async function loadCatalog(): Promise<true> {
  const { steps, entries } = await call<typeof catalog>("catalog");
  const withRoles = (type: ElementType) => ({ ...type, options: type.options.map(withRole) });
  catalog = { steps: steps.map(withRoles), entries: entries.map(withRoles) };
  return true;
}

export function typesFor(kind: Drawing["kind"]): ElementType[] {
  return kind === "job" ? catalog.entries : catalog.steps;
}

/** Undefined for a type that decant does not have. */
export function typeOf(kind: Drawing["kind"], element: Element): ElementType | undefined {
  return element.options ? typesFor(kind).find((type) => type.name === element.type) : undefined;
}

export function nounFor(kind: Drawing["kind"]): string {
  return kind === "job" ? "entry" : "step";
}
