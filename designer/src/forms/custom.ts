import type { JsonSchema, OptionSpec } from "../catalog/catalog";
import type { Value } from "../document/drawing";
import { isMap, listOf } from "../document/values";

/** The shapes that an option with its own JSON Schema can take, beside the ordinary kinds. */
export type Shape = OptionSpec["kind"] | "rows" | "group";

const formsOf = (schema: JsonSchema): JsonSchema[] => schema.anyOf?.flatMap(formsOf) ?? [schema];
const takes = (form: JsonSchema, type: string) => [form.type].flat().includes(type);

function specsFor(properties: Record<string, JsonSchema>): OptionSpec[] {
  return Object.entries(properties).map(([key, schema]) => ({
    key,
    kind: "custom",
    role: "plain",
    help: schema.description ?? "",
    required: false,
    yamlOnly: false,
    default: null,
    choices: [],
    items: [],
    schema,
  }));
}

function listShape(spec: OptionSpec, form: JsonSchema, value: Value): [Shape, OptionSpec] {
  const properties = formsOf(form.items ?? {}).find((each) => each.properties)?.properties;
  const items = listOf(value);
  if (properties && items.every(isMap)) return ["list", { ...spec, items: specsFor(properties) }];
  if (items.some(isMap)) return ["custom", spec];
  const isRows = form.items ? takes(form.items, "array") : form.type === "array";
  return [isRows || items.some(Array.isArray) ? "rows" : "texts", spec];
}

/** The control that fits an option. "custom" is left for a value that may be anything. */
export function shapeOf(spec: OptionSpec, value: Value): [Shape, OptionSpec] {
  const words = spec.choices.map((choice) => choice.value).sort();
  if (words.join() === "false,true") return ["flag", spec];
  if (spec.kind !== "custom") return [spec.kind, spec];
  const forms = formsOf(spec.schema);
  const any = (type: string) => forms.find((form) => takes(form, type));
  const list = any("array");
  const properties = forms.find((form) => form.properties)?.properties;
  if (list && !isMap(value)) return listShape(spec, list, value);
  if (properties && (value === null || isMap(value))) {
    return ["group", { ...spec, items: specsFor(properties) }];
  }
  if (typeof value === "object" && value !== null) return ["custom", spec];
  if (any("string") || spec.role !== "plain") return ["text", spec];
  const choices = forms.flatMap((form) => form.enum ?? []);
  if (choices.length > 0) {
    const distinct = new Set(choices.map(String));
    return [
      "choice",
      { ...spec, choices: [...distinct].map((value) => ({ value, yamlOnly: false })) },
    ];
  }
  if (any("integer") || any("number")) return ["number", spec];
  return [any("boolean") ? "flag" : "custom", spec];
}
