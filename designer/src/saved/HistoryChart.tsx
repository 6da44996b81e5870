import { counted, duration, moment, shortCount } from "../ui/format";
import type { JobRun } from "./jobs";

const RUNS_SHOWN = 40;

/** The rows of each recent run, oldest first. */
export function HistoryChart({ history }: { history: JobRun[] }) {
  const runs = history.slice(-RUNS_SHOWN);
  const most = Math.max(1, ...runs.map(({ rows }) => rows));
  return (
    <figure className="history" aria-label="Rows by run">
      <div className="history-scale">
        <span>{shortCount(most)}</span>
        <span>0</span>
      </div>
      <div className="history-bars">
        {runs.map(({ run, status, rows, started, seconds }) => {
          const text = `Run ${run}, ${moment(started)}: ${status}, ${counted(rows, "row")} in ${duration(seconds)}`;
          return (
            <div key={run} role="img" aria-label={text} title={text}>
              <i className={status} style={{ height: `${(100 * rows) / most}%` }} />
              <small>{(runs.length <= 20 || run % 5 === 0) && run}</small>
            </div>
          );
        })}
      </div>
    </figure>
  );
}
