import type { OptionSpec } from "../catalog/catalog";

const ALWAYS_SHOWN = 6;
export const SHORT_OPTIONS = ["separator", "quote", "line_end", "line_ends", "encoding"];
const DIALECT = [...SHORT_OPTIONS, "header"];

/** The options that a form shows without being asked, in the order in which they are filled in. */
export function mainOptions(specs: OptionSpec[], alreadySet: OptionSpec[]): OptionSpec[] {
  const isTextFile = specs.some(({ key }) => key === "separator");
  const isDialect = ({ key }: OptionSpec) => isTextFile && DIALECT.includes(key);
  const first = isTextFile ? 2 : ALWAYS_SHOWN;
  const isMain = (spec: OptionSpec, index: number) =>
    index < first ||
    specs.length <= ALWAYS_SHOWN + 2 ||
    spec.required ||
    isDialect(spec) ||
    alreadySet.includes(spec);
  // Tables are offered once there is a connection, and fields are found once the dialect is right.
  const rank = ({ role, key }: OptionSpec) =>
    role === "connection" ? -1 : isTextFile && key === "fields" ? 1 : 0;
  return specs.filter(isMain).toSorted((left, right) => rank(left) - rank(right));
}
