import { Play } from "lucide-react";
import { useDrawing } from "../document/store";
import { type Progress, slowestOf, useRun } from "../running/runs";
import { Empty, Spinner } from "../ui/Empty";
import { count, duration, shortCount } from "../ui/format";
import { Problem } from "../ui/Notice";
import { StatusBadge } from "../ui/StatusBadge";

const COUNTS = ["read", "written", "input", "output", "rejected"] as const;
const HEADINGS = {
  read: "Rows in",
  written: "Rows out",
  input: "Read",
  output: "Stored",
  rejected: "Rejected",
};

function rateOf(part: Progress): string {
  const rows = Math.max(...COUNTS.map((key) => part[key]));
  return rows > 0 && part.seconds >= 0.05 ? shortCount(rows / part.seconds) : "";
}

function ProgressTable({ heading, parts }: { heading: string; parts: Progress[] }) {
  const slowest = slowestOf(parts);
  return (
    <table className="listing" aria-label={heading}>
      <thead>
        <tr>
          <th>{heading}</th>
          <th>Status</th>
          {COUNTS.map((key) => (
            <th key={key} className="number">
              {HEADINGS[key]}
            </th>
          ))}
          <th className="number">Rows/s</th>
          <th className="number" title="The time in which it was not waiting for another step">
            Busy
          </th>
        </tr>
      </thead>
      <tbody>
        {parts.map((part) => (
          <tr key={part.name}>
            <td>
              {part.name} {part === slowest && <span className="badge stopped">slowest</span>}
            </td>
            <td>
              <StatusBadge status={part.status} />
            </td>
            {COUNTS.map((key) => (
              <td key={key} className={part[key] > 0 ? "number" : "number faint"}>
                {part[key] > 0 ? count(part[key]) : "–"}
              </td>
            ))}
            <td className="number">{rateOf(part)}</td>
            <td className="number">{duration(part.busy)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function RunTab() {
  const { kind } = useDrawing();
  const run = useRun((run) => run);
  if (!run) {
    return (
      <Empty icon={Play} title="Nothing has run yet">
        <p>
          Press Run, or <kbd>F9</kbd>. Unsaved changes are included.
        </p>
      </Empty>
    );
  }
  const parts = Object.values(run.parts);
  if (parts.length === 0 && run.status === "running") return <Spinner />;
  return (
    <div className="scroll">
      {run.problems.length > 0 && (
        <div className="padded stack">
          {run.problems.map((problem, index) => (
            <Problem key={index} problem={problem} located />
          ))}
        </div>
      )}
      {parts.length > 0 && (
        <ProgressTable heading={kind === "job" ? "Entry" : "Step"} parts={parts} />
      )}
      {run.inner && (
        <ProgressTable heading={`Steps of ${run.inner.name}`} parts={run.inner.steps} />
      )}
    </div>
  );
}
