import { PathControl } from "../browser/PathControl";
import { ConnectionControl } from "../connections/ConnectionControl";
import { textOf } from "../document/values";
import { CodeEditor } from "../ui/CodeEditor";
import { Suggest } from "../ui/Suggest";
import { ConditionControl } from "./ConditionControl";
import type { ControlProps } from "./control";
import { useForm } from "./FormContext";
import { suggestionsFor } from "./suggestions";

export function StepSelect({ label, value, onChange }: Omit<ControlProps, "spec">) {
  const { steps } = useForm();
  return (
    <select
      aria-label={label}
      value={textOf(value)}
      onChange={(event) => onChange(event.target.value)}
    >
      {[...new Set(["", ...steps, textOf(value)])].map((name) => (
        <option key={name} value={name}>
          {name || "None"}
        </option>
      ))}
    </select>
  );
}

/** A text, in the control that its role calls for. */
export function TextControl(props: ControlProps) {
  const form = useForm();
  const { spec, label, onChange, compact } = props;
  const value = textOf(props.value);
  const shared = { label, value, onChange, variables: form.variables };
  const fieldNames = form.fields.map(({ name }) => name);
  switch (spec.role) {
    case "step":
    case "target":
    case "info":
      return <StepSelect {...props} />;
    case "connection":
      return <ConnectionControl {...shared} />;
    case "path":
    case "folder":
    case "document":
      return <PathControl {...shared} role={spec.role} />;
    case "password":
      return (
        <input
          type={value.startsWith("${") ? "text" : "password"}
          aria-label={label}
          autoComplete="new-password"
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      );
    case "condition":
      if (!compact) return <ConditionControl {...shared} />;
      break;
    case "sql":
      return (
        <CodeEditor
          {...shared}
          language="sql"
          words={[...form.tables, ...fieldNames]}
          onFocus={form.wantTables}
        />
      );
    case "javascript":
      return <CodeEditor {...shared} language="javascript" words={fieldNames} />;
  }
  // A text field would drop the line ends.
  if (spec.role === "long" || /[\r\n]/.test(value)) {
    return <CodeEditor {...shared} language="text" words={fieldNames} />;
  }
  const needsTables = spec.role === "table" || spec.role === "schema" || spec.key === "column";
  return (
    <Suggest
      {...shared}
      suggestions={suggestionsFor(spec, form)}
      onFocus={needsTables ? form.wantTables : undefined}
    />
  );
}
