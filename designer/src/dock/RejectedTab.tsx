import { useState } from "react";
import { RowsTable } from "../rows/RowsTable";
import { useRun } from "../running/runs";
import { counted } from "../ui/format";
import { Segmented } from "../ui/Segmented";

export function RejectedTab() {
  const rejected = useRun((run) => run?.rejected) ?? {};
  const [chosen, setChosen] = useState("");
  const steps = Object.keys(rejected);
  const step = steps.includes(chosen) ? chosen : (steps[0] ?? "");
  const total = useRun((run) => run?.parts[step]?.rejected ?? 0);
  const table = rejected[step];
  if (!table) return null;
  return (
    <>
      <div className="row dock-caption">
        {steps.length > 1 ? (
          <Segmented label="Step" choices={steps} value={step} onChange={setChosen} />
        ) : (
          <b>{step}</b>
        )}
        <span className="muted">
          {total > table.rows.length && "The first "}
          {counted(table.rows.length, "rejected row")}
        </span>
      </div>
      <RowsTable key={step} table={table} />
    </>
  );
}
