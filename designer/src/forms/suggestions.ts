import type { OptionSpec } from "../catalog/catalog";
import type { Suggestion } from "../ui/Suggest";
import type { FormFacts } from "./FormContext";

const plain = (values: string[]): Suggestion[] => values.map((value) => ({ value }));

const CHARSETS = plain(["UTF-8", "ISO-8859-1", "windows-1252", "UTF-16", "GBK", "Shift_JIS"]);
const FORMATS = plain([
  "yyyy-MM-dd",
  "yyyy-MM-dd HH:mm:ss",
  "dd/MM/yyyy",
  "MM/dd/yyyy",
  "#",
  "0.00",
  "#,##0.00",
]);
const SEPARATORS: Suggestion[] = [
  { value: ",", detail: "comma" },
  { value: ";", detail: "semicolon" },
  { value: "\t", label: "⇥", detail: "tab" },
  { value: "|", detail: "bar" },
];

export function fieldSuggestions({ fields }: FormFacts): Suggestion[] {
  return fields.map(({ name, type }) => ({ value: name, detail: type }));
}

export function suggestionsFor({ role, key }: OptionSpec, form: FormFacts): Suggestion[] {
  if (role === "field" || /(^|_)(field|keys?)$/.test(key)) return fieldSuggestions(form);
  if (role === "table") return plain(form.tables);
  if (role === "charset") return CHARSETS;
  if (role === "schema") {
    const qualified = form.tables.filter((table) => table.includes("."));
    return plain([...new Set(qualified.map((table) => table.replace(/\..*/, "")))]);
  }
  if (key === "column") return plain(form.columns);
  if (key === "separator") return SEPARATORS;
  return key === "format" ? FORMATS : [];
}
