import { CalendarClock } from "lucide-react";
import { useLoad } from "../api/useLoad";
import { go, linkTo } from "../app/route";
import { Button } from "../ui/Button";
import { Empty, Loaded } from "../ui/Empty";
import { moment } from "../ui/format";
import { Screen } from "../ui/Screen";
import { StatusBadge } from "../ui/StatusBadge";
import { JobDetails } from "./JobDetails";
import { listJobs, type SavedJob } from "./jobs";
import "./saved.css";

export function SavedScreen({ name }: { name: string }) {
  const load = useLoad("jobs", listJobs);
  const show = (jobs: SavedJob[]) => {
    const current = jobs.find((job) => job.name === name) ?? jobs[0];
    if (!current) {
      return (
        <div className="card fill">
          <Empty icon={CalendarClock} title="No saved jobs yet">
            <p>
              Save a copy under a name, and it remembers where each table stands from one run to the
              next.
            </p>
            <Button look="primary" onClick={() => go({ screen: "copy" })}>
              Copy tables
            </Button>
          </Empty>
        </div>
      );
    }
    return (
      <div className="master-detail">
        <div className="card master">
          {jobs.map((job) => (
            <a
              key={job.name}
              className="list-row"
              href={linkTo({ screen: "saved", name: job.name })}
              aria-current={job === current}
            >
              <span className="grow two-lines">
                <b>{job.name}</b>
                <small>{job.last_run ? moment(job.last_run.started) : "Never run"}</small>
              </span>
              {job.last_run && <StatusBadge status={job.last_run.status} />}
            </a>
          ))}
        </div>
        <div className="card detail">
          <JobDetails key={current.name} name={current.name} onChange={load.reload} />
        </div>
      </div>
    );
  };
  return (
    <Screen title="Saved jobs" subtitle="Copies and Sqoop jobs, with where each stands.">
      <Loaded load={load}>{show}</Loaded>
    </Screen>
  );
}
