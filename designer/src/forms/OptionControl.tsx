import { isMap, isOn, textOf } from "../document/values";
import { Switch } from "../ui/Switch";
import { type ControlProps, offeredIn } from "./control";
import { shapeOf } from "./custom";
import { useForm } from "./FormContext";
import { ListGrid } from "./ListGrid";
import { OptionRows } from "./OptionsForm";
import { RowsGrid } from "./RowsGrid";
import { TextControl } from "./TextControl";
import { TextsControl } from "./TextsControl";
import { TreeControl } from "./TreeControl";

function ChoiceControl({ spec, label, value, onChange }: ControlProps) {
  const words = offeredIn(useForm().syntax, spec.choices).map((choice) => choice.value);
  const chosen = words.find((word) => word === textOf(value).toLowerCase()) ?? textOf(value);
  return (
    <select aria-label={label} value={chosen} onChange={(event) => onChange(event.target.value)}>
      {[...new Set([...words, chosen])].map((word) => (
        <option key={word} value={word}>
          {word.replaceAll("_", " ")}
        </option>
      ))}
    </select>
  );
}

function NumberControl({ spec, label, value, onChange }: ControlProps) {
  const shown = (text: string) => ({ true: "1", false: "0", "-1": "" })[text] ?? text;
  // The default is a placeholder, or clearing the field would bring it straight back.
  return (
    <input
      aria-label={label}
      inputMode="numeric"
      placeholder={shown(textOf(spec.default))}
      value={value === spec.default ? "" : value === "-1" ? value : shown(textOf(value))}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

/** `columns` names the cells of a grid of plain rows. */
export function OptionControl({ columns, ...given }: ControlProps & { columns?: string[] }) {
  const [shape, spec] = shapeOf(given.spec, given.value);
  const props = { ...given, spec };
  const { label, value, onChange } = props;
  switch (shape) {
    case "text":
      return <TextControl {...props} />;
    case "flag":
      return <Switch label={label} checked={isOn(value)} onChange={(on) => onChange(String(on))} />;
    case "number":
      return <NumberControl {...props} />;
    case "choice":
      return <ChoiceControl {...props} />;
    case "texts":
      return <TextsControl {...props} />;
    case "list":
      return <ListGrid {...props} />;
    case "rows":
      return <RowsGrid {...props} columns={columns ?? []} />;
    case "group":
      return (
        <div className="nested">
          <OptionRows specs={spec.items} values={isMap(value) ? value : {}} onChange={onChange} />
        </div>
      );
    case "custom":
      return <TreeControl label={label} value={value} onChange={onChange} />;
  }
}
