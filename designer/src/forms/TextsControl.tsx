import { X } from "lucide-react";
import { useState } from "react";
import { namesSteps } from "../document/references";
import { listOf, textOf } from "../document/values";
import { Button } from "../ui/Button";
import { Suggest } from "../ui/Suggest";
import type { ControlProps } from "./control";
import { useForm } from "./FormContext";
import { cellsIn } from "./spreadsheet";
import { suggestionsFor } from "./suggestions";
import { StepSelect } from "./TextControl";

/** A list of texts, as chips. */
export function TextsControl({ spec, label, value, onChange }: ControlProps) {
  const form = useForm();
  const [typed, setTyped] = useState("");
  const texts = listOf(value).map(textOf);
  const add = (...more: string[]) => {
    setTyped("");
    if (more.some(Boolean)) onChange([...texts, ...more.filter(Boolean)]);
  };
  return (
    <div className="chips">
      {texts.map((text, index) => (
        <span key={index} className="chip">
          <span>{text}</span>
          <Button
            look="quiet"
            small
            icon={X}
            label={`Remove ${text}`}
            onClick={() => onChange(texts.toSpliced(index, 1))}
          />
        </span>
      ))}
      {namesSteps(spec) ? (
        <StepSelect label={label} value="" onChange={(name) => add(textOf(name))} />
      ) : (
        <Suggest
          label={label}
          placeholder="Add…"
          value={typed}
          variables={form.variables}
          suggestions={suggestionsFor(spec, form).filter((each) => !texts.includes(each.value))}
          onChange={setTyped}
          onPick={add}
          onBlur={() => add(typed)}
          onKeyDown={(event) => event.key === "Enter" && add(typed)}
          onPaste={(event) => {
            const cells = cellsIn(event);
            if (cells) add(...cells.flat());
          }}
        />
      )}
    </div>
  );
}
