import { Play, SlidersHorizontal, Square } from "lucide-react";
import { useState } from "react";
import { useCheck } from "../checking/useCheck";
import { showDock } from "../dock/dockState";
import { currentEdit, useEdit } from "../document/store";
import { fetchFolder } from "../files/folder";
import { Button } from "../ui/Button";
import { toast, toastFailure } from "../ui/toasts";
import { useKey } from "../ui/useKey";
import { RunDialog, type RunSettings } from "./RunDialog";
import { startRun, stopRun, useRun } from "./runs";

/** The files that it calls are read from disk. */
async function warnOfUnsavedCalls(): Promise<void> {
  const called = useCheck.getState().calls.map(({ path }) => path);
  if (called.length === 0) return;
  for (const { path, unsaved } of (await fetchFolder()).files) {
    if (unsaved && called.includes(path))
      toast(`${path} runs without its unsaved changes`, "warning");
  }
}

export function RunButton() {
  const { path, drawing } = useEdit();
  const isRunning = useRun((run) => run?.status === "running");
  const [settings, setSettings] = useState<RunSettings>({ parameters: {}, level: "Basic" });
  const [asking, setAsking] = useState(false);
  const run = (chosen: RunSettings) => {
    setSettings(chosen);
    setAsking(false);
    startRun(currentEdit(), chosen.parameters, chosen.level);
    showDock("Run");
    warnOfUnsavedCalls().catch(toastFailure);
  };
  const begin = () => (drawing.parameters.length > 0 ? setAsking(true) : run(settings));
  useKey("F9", begin);
  return (
    <>
      <div className="split-button">
        {isRunning ? (
          <Button look="danger" icon={Square} onClick={() => stopRun(path)}>
            Stop
          </Button>
        ) : (
          <Button look="primary" icon={Play} title="Run (F9)" onClick={begin}>
            Run
          </Button>
        )}
        <Button
          look={isRunning ? "danger" : "primary"}
          icon={SlidersHorizontal}
          label="Run with parameters"
          disabled={isRunning}
          onClick={() => setAsking(true)}
        />
      </div>
      {asking && <RunDialog settings={settings} onRun={run} onClose={() => setAsking(false)} />}
    </>
  );
}
