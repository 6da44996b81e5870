import { Play } from "lucide-react";
import { useState } from "react";
import { useDrawing } from "../document/store";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Labelled } from "../ui/Labelled";

const LEVELS = ["Minimal", "Basic", "Detailed", "Debug", "Rowlevel"];

export interface RunSettings {
  /** Only those that were typed. */
  parameters: Record<string, string>;
  level: string;
}

interface Props {
  settings: RunSettings;
  onRun: (settings: RunSettings) => void;
  onClose: () => void;
}

export function RunDialog({ settings, onRun, onClose }: Props) {
  const { parameters } = useDrawing();
  const [values, setValues] = useState(settings.parameters);
  const [level, setLevel] = useState(settings.level);
  const typed = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ""));
  return (
    <Dialog
      title="Run with parameters"
      onClose={onClose}
      onSubmit={() => onRun({ parameters: typed, level })}
      actions={
        <Button look="primary" icon={Play} type="submit">
          Run
        </Button>
      }
    >
      {parameters.length === 0 && (
        <p className="muted">This file has no parameters. Add them under Settings.</p>
      )}
      {parameters.map(({ name, description, default: otherwise }) => (
        <Labelled key={name} label={name} help={description}>
          <input
            aria-label={name}
            placeholder={otherwise}
            value={values[name] ?? ""}
            onChange={(event) => setValues({ ...values, [name]: event.target.value })}
          />
        </Labelled>
      ))}
      <Labelled label="Log level">
        <select
          aria-label="Log level"
          value={level}
          onChange={(event) => setLevel(event.target.value)}
        >
          {LEVELS.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      </Labelled>
    </Dialog>
  );
}
