import type { OptionSpec } from "../catalog/catalog";
import type { Syntax, Value } from "../document/drawing";

export interface ControlProps {
  spec: OptionSpec;
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  /** In a cell of a grid. */
  compact?: boolean;
}

/** A Kettle file has no place for some options and choices. */
export function offeredIn<Part extends { yamlOnly: boolean }>(
  syntax: Syntax,
  parts: Part[],
): Part[] {
  return parts.filter(({ yamlOnly }) => syntax === "yaml" || !yamlOnly);
}
