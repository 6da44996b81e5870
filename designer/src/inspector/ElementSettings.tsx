import { Trash2 } from "lucide-react";
import { titleOf } from "../catalog/titles";
import type { Element } from "../document/drawing";
import { updateElement } from "../document/elements";
import { removeParts } from "../document/hops";
import { change, useDrawing } from "../document/store";
import { useForm } from "../forms/FormContext";
import { Button } from "../ui/Button";
import { Labelled } from "../ui/Labelled";
import { Suggest } from "../ui/Suggest";
import { Switch } from "../ui/Switch";

const ERROR_SETTINGS = {
  description_field: "A new field for what was wrong.",
  fields_field: "A new field for the names of the fields at fault.",
  codes_field: "A new field for the error's code.",
  count_field: "A new field for the number of errors in the row.",
  max_errors: "The run fails past this many rejected rows.",
  max_percent: "The run fails past this share of rejected rows.",
  min_rows: "That share applies once this many rows were read.",
};

/** What every step or entry has, whatever its type. */
export function ElementSettings({ element }: { element: Element }) {
  const isJob = useDrawing().kind === "job";
  const { variables } = useForm();
  const set = (parts: Partial<Element>) =>
    change(
      (now) => updateElement(now, element.name, parts),
      element.id + Object.keys(parts).join(),
    );
  const { onError } = element;
  const flag = (key: "parallel" | "distribute", label: string, help: string) => (
    <Labelled label={label} help={help}>
      <Switch label={label} checked={element[key]} onChange={(on) => set({ [key]: on })} />
    </Labelled>
  );
  return (
    <>
      {onError && (
        <details className="section">
          <summary>
            Rejected rows <small>to {onError.to}</small>
          </summary>
          {Object.entries(ERROR_SETTINGS).map(([key, help]) => (
            <Labelled key={key} label={titleOf(key)} help={help}>
              <Suggest
                label={titleOf(key)}
                value={onError[key] ?? ""}
                variables={variables}
                onChange={(text) => set({ onError: { ...onError, [key]: text } })}
              />
            </Labelled>
          ))}
        </details>
      )}
      <details className="section">
        <summary>{isJob ? "Entry" : "Step"} settings</summary>
        <Labelled label="Description">
          <textarea
            aria-label="Description"
            rows={2}
            value={element.description}
            onChange={({ target }) => set({ description: target.value })}
          />
        </Labelled>
        {isJob ? (
          flag("parallel", "Parallel", "Runs the entries that follow side by side.")
        ) : (
          <>
            <Labelled label="Copies" help="How many copies of the step run side by side.">
              <Suggest
                label="Copies"
                value={element.copies}
                variables={variables}
                onChange={(copies) => set({ copies })}
              />
            </Labelled>
            {flag(
              "distribute",
              "Distribute",
              "Deals rows out to the next steps in turn. Otherwise each gets every row.",
            )}
          </>
        )}
        {!element.start && (
          <div className="row">
            <Button icon={Trash2} onClick={() => change((now) => removeParts(now, [element.id]))}>
              Delete
            </Button>
          </div>
        )}
      </details>
    </>
  );
}
