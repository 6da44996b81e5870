import { Trash2 } from "lucide-react";
import { useState } from "react";
import type { OptionSpec } from "../catalog/catalog";
import { titleOf } from "../catalog/titles";
import type { Values } from "../document/drawing";
import { itemsOf, textOf, valueOf, withValue } from "../document/values";
import { Button } from "../ui/Button";
import { Labelled } from "../ui/Labelled";
import { offeredIn } from "./control";
import { useForm } from "./FormContext";
import { mainOptions, SHORT_OPTIONS } from "./mainOptions";
import { OptionControl } from "./OptionControl";
import "./forms.css";

interface Props {
  specs: OptionSpec[];
  values: Values;
  /** Gets the key that changed too. */
  onChange: (values: Values, key: string) => void;
}

export function OptionRows({ specs, values, onChange }: Props) {
  const columns = itemsOf(values["fields"]).map((field) => textOf(field["name"]));
  return specs.map((spec) => (
    <Labelled
      key={spec.key}
      label={titleOf(spec.key)}
      help={spec.help}
      required={spec.required}
      half={SHORT_OPTIONS.includes(spec.key)}
    >
      <OptionControl
        spec={spec}
        label={titleOf(spec.key)}
        columns={columns}
        value={valueOf(spec, values)}
        onChange={(value) => onChange(withValue(values, spec, value), spec.key)}
      />
    </Labelled>
  ));
}

/** The first options and those that are set, and the rest on request. */
export function OptionsForm({ specs, values, onChange }: Props) {
  const [setAtFirst] = useState(() => specs.filter(({ key }) => values[key] !== undefined));
  const offered = offeredIn(useForm().syntax, specs);
  const main = mainOptions(offered, setAtFirst);
  const rest = offered.filter((spec) => !main.includes(spec));
  const unknown = Object.keys(values).filter(
    (key) => values[key] !== undefined && !specs.some((spec) => spec.key === key),
  );
  return (
    <>
      {unknown.map((key) => (
        <Button
          key={key}
          icon={Trash2}
          onClick={() => onChange({ ...values, [key]: undefined }, key)}
        >
          Remove the unknown option “{key}”
        </Button>
      ))}
      <OptionRows specs={main} values={values} onChange={onChange} />
      {rest.length > 0 && (
        <details className="section">
          <summary>
            More options <small>{rest.length}</small>
          </summary>
          <OptionRows specs={rest} values={values} onChange={onChange} />
        </details>
      )}
    </>
  );
}
