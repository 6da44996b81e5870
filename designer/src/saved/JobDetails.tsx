import { Play, RotateCcw, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import { useLoad } from "../api/useLoad";
import { go } from "../app/route";
import { CopyOutcome } from "../copy/CopyOutcome";
import { useCopyRun } from "../copy/useCopyRun";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Confirm";
import { Loaded } from "../ui/Empty";
import { count, duration, moment } from "../ui/format";
import { StatusBadge } from "../ui/StatusBadge";
import { HistoryChart } from "./HistoryChart";
import { deleteJob, fetchJob, type JobRun, type Position } from "./jobs";
import { ResetDialog } from "./ResetDialog";

const RUNS_LISTED = 10;

function LastValues({
  positions,
  onReset,
}: {
  positions: Position[];
  onReset: (position: Position) => void;
}) {
  return (
    <table className="listing card" aria-label="Last values">
      <thead>
        <tr>
          <th>Table</th>
          <th>Cursor</th>
          <th>Last value</th>
          <th />
        </tr>
      </thead>
      <tbody>
        {positions.map((position) => (
          <tr key={position.table}>
            <td>{position.table}</td>
            <td className="muted">{position.cursor}</td>
            <td>{position.last_value ?? <span className="muted">At the start</span>}</td>
            <td className="number">
              <Button
                look="quiet"
                small
                icon={RotateCcw}
                aria-label={`Reset ${position.table}`}
                onClick={() => onReset(position)}
              >
                Reset
              </Button>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function RecentRuns({ history }: { history: JobRun[] }) {
  return (
    <table className="listing card" aria-label="Recent runs">
      <thead>
        <tr>
          <th>Run</th>
          <th>Started</th>
          <th>Outcome</th>
          <th className="number">Rows</th>
          <th className="number">Time</th>
        </tr>
      </thead>
      <tbody>
        {history
          .slice(-RUNS_LISTED)
          .reverse()
          .map(({ run, started, status, error, tables, rows, seconds }) => (
            <tr key={run}>
              <td>{run}</td>
              <td>{moment(started)}</td>
              <td>
                <StatusBadge status={status} />{" "}
                <span className="muted">{error ?? tables?.find((each) => each.error)?.error}</span>
              </td>
              <td className="number">{count(rows)}</td>
              <td className="number">{duration(seconds)}</td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}

export function JobDetails({ name, onChange }: { name: string; onChange: () => void }) {
  const load = useLoad(name, () => fetchJob(name));
  const refresh = () => {
    load.reload();
    onChange();
  };
  const run = useCopyRun(refresh);
  const [asking, setAsking] = useState<Position | "delete">();
  const close = () => setAsking(undefined);
  return (
    <Loaded load={load}>
      {(job) => (
        <>
          <header className="row">
            <span className="grow two-lines">
              <h2>{name}</h2>
              <small>
                {job.source} → {job.target}
              </small>
            </span>
            <Button
              icon={Trash2}
              label="Delete the job"
              disabled={run.busy}
              onClick={() => setAsking("delete")}
            />
            {run.busy ? (
              <Button look="danger" icon={Square} onClick={run.stop}>
                Stop
              </Button>
            ) : (
              <Button
                look="primary"
                icon={Play}
                onClick={() =>
                  run.start({ kind: "saved", verb: "run", name, isSqoop: job.kind !== "copy" })
                }
              >
                Run now
              </Button>
            )}
          </header>
          <div className="job-body">
            <CopyOutcome run={run} brief />
            {job.history.length > 0 && (
              <>
                <h3>Rows by run</h3>
                <HistoryChart history={job.history} />
              </>
            )}
            {job.tables.some(({ cursor }) => cursor) && (
              <>
                <h3>Last values</h3>
                <LastValues
                  positions={job.tables.filter(({ cursor }) => cursor)}
                  onReset={setAsking}
                />
              </>
            )}
            {job.history.length > 0 ? (
              <>
                <h3>Recent runs</h3>
                <RecentRuns history={job.history} />
              </>
            ) : (
              <p className="muted">It has not run yet.</p>
            )}
            <details className="section">
              <summary>Definition</summary>
              <pre className="card log">{job.definition}</pre>
            </details>
          </div>
          {typeof asking === "object" && (
            <ResetDialog job={job} position={asking} onDone={refresh} onClose={close} />
          )}
          {asking === "delete" && (
            <Confirm
              title={`Delete ${name}?`}
              action="Delete"
              onClose={close}
              onConfirm={() =>
                deleteJob(name)
                  .then(onChange)
                  .then(() => go({ screen: "saved" }))
              }
            >
              Its history goes with it. The copied rows and their last values stay in the target.
            </Confirm>
          )}
        </>
      )}
    </Loaded>
  );
}
