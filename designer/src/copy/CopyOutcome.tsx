import { count, counted, duration } from "../ui/format";
import { Log } from "../ui/Log";
import { Notice, Problem } from "../ui/Notice";
import { StatusBadge } from "../ui/StatusBadge";
import type { TableRun } from "./plan";
import type { CopyRun } from "./useCopyRun";

function TableRuns({ tables }: { tables: TableRun[] }) {
  return (
    <table className="listing card" aria-label="Tables copied">
      <thead>
        <tr>
          <th>Table</th>
          <th>Status</th>
          <th>Last value</th>
          <th className="number">Rows</th>
          <th className="number">Time</th>
        </tr>
      </thead>
      <tbody>
        {tables.map(({ table, status, cursor, last_value, rows, seconds }) => (
          <tr key={table}>
            <td>{table}</td>
            <td>
              <StatusBadge status={status} />
            </td>
            <td className="muted">{last_value && `${cursor} = ${last_value}`}</td>
            <td className="number">{count(rows)}</td>
            <td className="number">{duration(seconds)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The log while a copy runs, and then how it went. */
export function CopyOutcome({
  run: { busy, error, log, report },
  brief,
}: {
  run: CopyRun;
  brief?: boolean;
}) {
  const rows = report?.tables.reduce((sum, table) => sum + table.rows, 0) ?? 0;
  return (
    <>
      <Problem problem={error} />
      {report?.status === "finished" && (
        <Notice tone="success">
          Copied {counted(rows, "row")} of {counted(report.tables.length, "table")} in{" "}
          {duration(report.seconds)}.
        </Notice>
      )}
      {report === null && <Notice tone="success">The job has finished.</Notice>}
      {report?.status === "stopped" && (
        <Notice tone="warning">Stopped. A table that had not finished is as it was.</Notice>
      )}
      {report?.errors.map((problem, index) => (
        <Problem key={index} problem={problem} located />
      ))}
      {!brief && !!report?.tables.length && <TableRuns tables={report.tables} />}
      {(busy || log.length > 0) && (
        <details className="section" open={busy}>
          <summary>Log</summary>
          <div className="card copy-log">
            <Log lines={log} />
          </div>
        </details>
      )}
    </>
  );
}
