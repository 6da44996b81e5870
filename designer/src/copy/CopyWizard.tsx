import { ArrowLeft, ArrowRight, Check, Play, Square } from "lucide-react";
import { useState } from "react";
import { Failure } from "../api/client";
import { command } from "../api/process";
import { task } from "../api/tasks";
import { useAction } from "../api/useAction";
import { useLoad } from "../api/useLoad";
import { go } from "../app/route";
import { Button } from "../ui/Button";
import { Loaded, Spinner } from "../ui/Empty";
import { counted } from "../ui/format";
import { Labelled } from "../ui/Labelled";
import { Problem } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { CopyOutcome } from "./CopyOutcome";
import { MethodStep } from "./MethodStep";
import { PlaceStep } from "./PlaceStep";
import { type CopyPlan, type CopyReport, specOf } from "./plan";
import { TablesStep } from "./TablesStep";
import { useCopyRun } from "./useCopyRun";
import "./copy.css";

const BLANK: CopyPlan = {
  format: "parquet",
  tables: [],
  incremental: false,
  cursors: {},
  mode: "",
};

function stagesOf({ source, target, tables, incremental }: CopyPlan) {
  const lastPart = (name?: string) => name?.split("/").at(-1);
  return [
    { title: "Source", question: "Where are the tables?", answer: lastPart(source?.name) },
    { title: "Target", question: "Where should they go?", answer: lastPart(target?.name) },
    {
      title: "Tables",
      question: "Which tables?",
      answer: tables.length > 0 && counted(tables.length, "table"),
    },
    {
      title: "Method",
      question: "All rows, or only new ones?",
      answer: incremental ? "Incremental" : "Full",
    },
    { title: "Run", question: "Run it once, or save it as a job", answer: "" },
  ];
}

export function CopyWizard() {
  const [plan, setPlan] = useState(BLANK);
  const [stage, setStage] = useState(0);
  const [jobName, setJobName] = useState("");
  const run = useCopyRun();
  const set = (parts: Partial<CopyPlan>) => setPlan({ ...plan, ...parts });
  const place = { connection: plan.source?.name ?? "", tables: plan.tables };
  const shapes = useLoad(stage >= 3 ? JSON.stringify(place) : null, (signal) =>
    task("columns", place, { signal }),
  );
  const stages = stagesOf(plan);
  const isReady = stages[stage]?.answer && (stage < 3 || (shapes.value && !shapes.loading));
  const save = jobName.trim() || undefined;
  const request = { kind: "copy", spec: specOf(plan, shapes.value ?? []), save };
  const saving = useAction();
  const saveOnly = async () => {
    const [problem] = (await command<CopyReport>({ ...request, saveOnly: true })).errors;
    if (problem) throw new Failure(problem);
    go({ screen: "saved", name: save });
  };
  const savedAs = run.report?.job;
  return (
    <Screen
      title="Copy tables"
      subtitle="Between databases and folders. A target table that is missing is created."
    >
      <div className="card wizard">
        <ol className="stages">
          {stages.map(({ title, answer }, index) => (
            <li
              key={title}
              aria-current={index === stage && "step"}
              className={index < stage ? "done" : undefined}
            >
              <i>{index < stage ? <Check size={13} strokeWidth={3} /> : index + 1}</i>
              <span className="two-lines">
                <b>{title}</b>
                <small>{index < stage && answer}</small>
              </span>
            </li>
          ))}
        </ol>
        <div className="wizard-main">
          <div className="wizard-body">
            <h2>{stages[stage]?.question}</h2>
            {stage === 0 && (
              <PlaceStep
                place={plan.source}
                onChange={(source) => setPlan({ ...BLANK, source, target: plan.target })}
              />
            )}
            {stage === 1 && (
              <PlaceStep place={plan.target} onChange={(target) => set({ target })} />
            )}
            {stage === 2 && (
              <TablesStep
                source={place.connection}
                chosen={plan.tables}
                onChange={(tables) => set({ tables })}
              />
            )}
            {stage === 3 &&
              (shapes.loading ? (
                <Spinner />
              ) : (
                <Loaded load={shapes}>
                  {(value) => <MethodStep plan={plan} shapes={value} onChange={set} />}
                </Loaded>
              ))}
            {stage === 4 && (
              <>
                <Labelled
                  label="Job name"
                  help="With a name, the copy is kept under Saved jobs, and `decant saved run NAME` runs it again."
                >
                  <input
                    aria-label="Job name"
                    placeholder="Leave empty to run it once"
                    value={jobName}
                    onChange={({ target }) => setJobName(target.value)}
                  />
                </Labelled>
                <Problem problem={saving.error} />
                <CopyOutcome run={run} />
              </>
            )}
          </div>
          <footer className="row">
            {stage > 0 && (
              <Button icon={ArrowLeft} disabled={run.busy} onClick={() => setStage(stage - 1)}>
                Back
              </Button>
            )}
            <span className="spacer" />
            {stage < 4 && (
              <Button look="primary" disabled={!isReady} onClick={() => setStage(stage + 1)}>
                Next <ArrowRight size={16} />
              </Button>
            )}
            {stage === 4 && savedAs && (
              <Button onClick={() => go({ screen: "saved", name: savedAs })}>
                Show the saved job
              </Button>
            )}
            {stage === 4 && save && !savedAs && !run.busy && (
              <Button busy={saving.busy} onClick={() => saving.attempt(saveOnly)}>
                Save only
              </Button>
            )}
            {stage === 4 && run.busy && (
              <Button look="danger" icon={Square} onClick={run.stop}>
                Stop
              </Button>
            )}
            {stage === 4 && !run.busy && (
              <Button look="primary" icon={Play} onClick={() => run.start(request)}>
                {save ? "Save and run" : "Run now"}
              </Button>
            )}
          </footer>
        </div>
      </div>
    </Screen>
  );
}
