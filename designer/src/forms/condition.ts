import type { Field } from "../api/tasks";
import { isNumeric } from "../rows/profile";

// The conditions that fit a form: tests of a field against a plain value, all joined the same way.

export const TESTS = [
  "=",
  "<>",
  "<",
  "<=",
  ">",
  ">=",
  "contains",
  "starts with",
  "ends with",
  "like",
  "matches",
  "is null",
  "is not null",
];

export interface Rule {
  field: string;
  test: string;
  /** As it stands in the condition: 'text', 12, date '2026-01-31' or another field. */
  operand: string;
}

export interface Rules {
  join: "and" | "or";
  rules: Rule[];
}

const NAME = String.raw`[\p{L}_][\p{L}\d_]*|"(?:[^"]|"")*"`;
const OPERAND = String.raw`(?:(?:date|timestamp) )?'(?:[^']|'')*'|-?[\d.]+|\$\{[\w.]+\}|${NAME}`;
const TEST = TESTS.slice(0, -2)
  .toSorted((left, right) => right.length - left.length)
  .join("|");
const RULE = new RegExp(
  String.raw`\s*(${NAME})\s*(?:(is null|is not null)|(${TEST})\s*(${OPERAND}))(?:\s+(and|or)\s|\s*$)`,
  "guy",
);

export const hasOperand = (test: string) => !test.startsWith("is ");

export function quoteName(name: string): string {
  const isPlain =
    /^[\p{L}_][\p{L}\d_]*$/u.test(name) && !/^(and|or|xor|not|true|false|null)$/i.test(name);
  return isPlain ? name : `"${name.replaceAll('"', '""')}"`;
}

function unquote(text: string, quote: string): string {
  const start = text.indexOf(quote);
  return start < 0 ? text : text.slice(start + 1, -1).replaceAll(quote + quote, quote);
}

/** Undefined for a condition that only its text can show. */
export function parseRules(text: string): Rules | undefined {
  if (["", "true"].includes(text.trim())) return { join: "and", rules: [] };
  const found = [...text.matchAll(RULE)];
  const joins = new Set(found.map((match) => match[5]).filter(Boolean));
  if (found.map(([whole]) => whole).join("") !== text || joins.size > 1) return undefined;
  const rules = found.map(([, field = "", alone, test, operand = "''"]) => {
    return { field: unquote(field, '"'), test: alone ?? test ?? "=", operand };
  });
  return { join: joins.has("or") ? "or" : "and", rules };
}

export function spellRules({ join, rules }: Rules): string {
  const spell = ({ field, test, operand }: Rule) =>
    `${quoteName(field)} ${test}${hasOperand(test) ? ` ${operand}` : ""}`;
  return rules.map(spell).join(` ${join} `) || "true";
}

export function shownOperand(operand: string): string {
  return operand.startsWith('"') ? operand : unquote(operand, "'");
}

/** What was typed, as a value of the field's type. A name in double quotes is another field. */
export function operandFor(typed: string, field: Field | undefined): string {
  const type = field?.type ?? "";
  const text = `'${typed.replaceAll("'", "''")}'`;
  if (/^"([^"]|"")+"$/.test(typed)) return typed;
  if (type === "Boolean" && /^(true|false)$/.test(typed)) return typed;
  if ((isNumeric(type) || !field) && /^-?\d+(\.\d+)?$/.test(typed)) return typed;
  const isTime = (type === "Date" || type === "Timestamp") && /^\d{4}-\d\d-\d\d/.test(typed);
  return isTime ? `${typed.length > 10 ? "timestamp" : "date"} ${text}` : text;
}
