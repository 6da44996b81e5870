import type { OptionSpec, Role } from "../catalog/catalog";
import type { Values } from "./drawing";
import { itemsOf, listOf, textOf } from "./values";

/** An option that names another step. */
export interface Reference {
  role: Role;
  name: string;
  /** What it means to be named there, such as "then" or a case's value. */
  label: string;
  /** The top-level option that holds it. */
  key: string;
}

const STEP_ROLES: Role[] = ["step", "target", "info"];

export function namesSteps(spec: OptionSpec): boolean {
  return STEP_ROLES.includes(spec.role);
}

export function referencesIn(specs: OptionSpec[], values: Values): Reference[] {
  return specs.flatMap((spec): Reference[] => {
    const { key, role } = spec;
    if (spec.kind !== "list") {
      const names = namesSteps(spec) ? listOf(values[key]).map(textOf).filter(Boolean) : [];
      return names.map((name) => ({ role, name, label: key.replaceAll("_", " "), key }));
    }
    const first = spec.items.find((item) => !namesSteps(item));
    return itemsOf(values[key]).flatMap((item) =>
      referencesIn(spec.items, item).map((inner) => {
        return { ...inner, key, label: (first && textOf(item[first.key])) || inner.label };
      }),
    );
  });
}

/** Replaces each step's name by what `revise` gives. An empty text clears it. */
export function mapReferences(
  specs: OptionSpec[],
  values: Values,
  revise: (name: string, role: Role) => string,
): Values {
  const revised = { ...values };
  for (const spec of specs) {
    const value = values[spec.key];
    if (value == null || value === "") continue;
    if (spec.kind === "list") {
      revised[spec.key] = itemsOf(value).map((item) => mapReferences(spec.items, item, revise));
    } else if (namesSteps(spec)) {
      const names = listOf(value).map((name) => revise(textOf(name), spec.role));
      revised[spec.key] = Array.isArray(value) ? names.filter(Boolean) : names[0] || undefined;
    }
  }
  return revised;
}

/** Names a step in an option, or in a new item of it. */
export function withReference(spec: OptionSpec, role: Role, values: Values, name: string): Values {
  if (spec.kind !== "list" && spec.kind !== "texts") return { ...values, [spec.key]: name };
  const inner = spec.items.find((item) => item.role === role);
  const item = inner ? { [inner.key]: name } : name;
  return { ...values, [spec.key]: [...listOf(values[spec.key]), item] };
}
