import type { TableShape } from "../api/tasks";
import { Labelled } from "../ui/Labelled";
import { type CopyPlan, cursorOf, possibleCursors, suggestedCursor } from "./plan";

const METHODS = [
  { incremental: false, title: "Full", help: "Every run copies all rows." },
  {
    incremental: true,
    title: "Incremental",
    help: "Every run copies the rows that are new by a cursor column.",
  },
];

const MODES = {
  "": "Stop, and change nothing",
  replace: "Replace them",
  append: "Add to them",
  merge: "Merge by the primary key",
};

const FORMATS = { parquet: "Parquet", csv: "CSV", jsonl: "JSON Lines" };

interface Props {
  plan: CopyPlan;
  shapes: TableShape[];
  onChange: (parts: Partial<CopyPlan>) => void;
}

function Cursors({ plan, shapes, onChange }: Props) {
  return (
    <table className="listing card cursors">
      <thead>
        <tr>
          <th>Table</th>
          <th>Primary key</th>
          <th>Cursor</th>
        </tr>
      </thead>
      <tbody>
        {shapes.map((shape) => (
          <tr key={shape.table}>
            <td>{shape.table}</td>
            <td className="muted">{shape.key.join(", ") || "None"}</td>
            <td>
              <select
                aria-label={`Cursor of ${shape.table}`}
                value={cursorOf(plan, shape)}
                onChange={({ target }) =>
                  onChange({ cursors: { ...plan.cursors, [shape.table]: target.value } })
                }
              >
                {possibleCursors(shape).map(({ name }) => (
                  <option key={name} value={name}>
                    {name}
                    {name === suggestedCursor(shape) && " (suggested)"}
                  </option>
                ))}
                <option value="">None: copy it in full</option>
              </select>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function MethodStep(props: Props) {
  const { plan, shapes, onChange } = props;
  const choose = (key: "mode" | "format", label: string, choices: Record<string, string>) => (
    <Labelled label={label}>
      <select
        aria-label={label}
        value={plan[key]}
        onChange={({ target }) => onChange({ [key]: target.value })}
      >
        {Object.entries(choices).map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
    </Labelled>
  );
  const copiesWhole = shapes.some((shape) => cursorOf(plan, shape) === "");
  return (
    <>
      <div className="columns" role="radiogroup" aria-label="Method">
        {METHODS.map(({ incremental, title, help }) => (
          <label key={title} className="choice">
            <input
              type="radio"
              name="method"
              aria-label={title}
              disabled={incremental && plan.source?.isFolder}
              checked={plan.incremental === incremental}
              onChange={() => onChange({ incremental })}
            />
            <span>
              <b>{title}</b>
              <small>
                {incremental && plan.source?.isFolder
                  ? "This needs a database for a source."
                  : help}
              </small>
            </span>
          </label>
        ))}
      </div>
      {plan.incremental && <Cursors {...props} />}
      <div className="columns">
        {copiesWhole && choose("mode", "Where a full copy finds rows in the target", MODES)}
        {plan.target?.isFolder && choose("format", "Format of the files", FORMATS)}
      </div>
    </>
  );
}
