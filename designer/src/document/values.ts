import type { OptionSpec } from "../catalog/catalog";
import type { Value, Values } from "./drawing";

export function textOf(value: Value | undefined): string {
  return typeof value === "string" ? value : "";
}

export function isOn(value: Value | undefined): boolean {
  return /^(true|yes|[1-9]\d*)$/i.test(textOf(value));
}

/** A single value counts as a list of one. */
export function listOf(value: Value | undefined): Value[] {
  if (value == null) return [];
  return Array.isArray(value) ? value : [value];
}

export function isMap(value: Value | undefined): value is Values {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function itemsOf(value: Value | undefined): Values[] {
  return listOf(value).filter(isMap);
}

/** What an option holds, or else its default. */
export function valueOf(spec: OptionSpec, values: Values): Value {
  const value = values[spec.key];
  return value === undefined ? spec.default : value;
}

/** An option at its default is left out, so that files stay short. */
export function withValue(values: Values, spec: OptionSpec, value: Value): Values {
  const isDefault = JSON.stringify(value) === JSON.stringify(spec.default);
  const isCleared = value === "" && (spec.default === null || spec.kind === "number");
  const isNeeded = spec.required && value !== "";
  return { ...values, [spec.key]: (isDefault && !isNeeded) || isCleared ? undefined : value };
}
