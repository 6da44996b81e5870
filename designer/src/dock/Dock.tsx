import { ChevronDown, ChevronUp, ScrollText } from "lucide-react";
import { type PointerEvent, useEffect } from "react";
import { useCheck } from "../checking/useCheck";
import { elementById } from "../document/drawing";
import { useDocument, useDrawing } from "../document/store";
import { useRun } from "../running/runs";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { shortCount } from "../ui/format";
import { Log } from "../ui/Log";
import { StatusBadge } from "../ui/StatusBadge";
import { showDock, type Tab, useDock } from "./dockState";
import { PreviewTab } from "./PreviewTab";
import { ProblemsTab } from "./ProblemsTab";
import { RejectedTab } from "./RejectedTab";
import { RunTab } from "./RunTab";
import "./dock.css";

function LogTab() {
  const lines = useRun((run) => run?.log);
  return lines ? (
    <Log lines={lines} />
  ) : (
    <Empty icon={ScrollText} title="The log of a run shows here" />
  );
}

function resize(event: PointerEvent): void {
  if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
  if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
  useDock.setState({
    height: Math.min(Math.max(innerHeight - event.clientY, 120), innerHeight - 160),
  });
}

/** The tabs below the canvas. */
export function Dock() {
  const drawing = useDrawing();
  const { tab: wanted, isOpen, height } = useDock();
  const selected = useDocument(({ selection }) =>
    selection.length === 1 ? selection[0] : undefined,
  );
  const step = drawing.kind === "transformation" ? elementById(drawing, selected ?? "") : undefined;
  const status = useRun((run) => run?.status);
  const rejected = useRun((run) =>
    Object.values(run?.parts ?? {}).reduce((sum, each) => sum + each.rejected, 0),
  );
  const hasRejects = useRun((run) => Object.keys(run?.rejected ?? {}).length > 0);
  const problems = useCheck(
    (check) => check.problems.filter(({ severity }) => severity !== "note").length,
  );
  const stepId = step?.id;
  useEffect(() => {
    if (stepId) showDock("Rows");
  }, [stepId]);

  const offered = {
    Rows: drawing.kind === "transformation",
    Run: true,
    Log: true,
    Rejected: hasRejects,
    Problems: true,
  };
  const tabs = (Object.keys(offered) as Tab[]).filter((each) => offered[each]);
  const tab = offered[wanted] ? wanted : "Run";
  const counts: Partial<Record<Tab, number>> = { Rejected: rejected, Problems: problems };
  return (
    <section className="dock" style={isOpen ? { height } : undefined}>
      {isOpen && <div className="dock-grip" onPointerDown={resize} onPointerMove={resize} />}
      <header className="row">
        <div role="tablist">
          {tabs.map((each) => (
            <button
              key={each}
              type="button"
              role="tab"
              aria-selected={isOpen && each === tab}
              onClick={() => showDock(each)}
            >
              {each}
              {!!counts[each] && <span className="badge failed">{shortCount(counts[each])}</span>}
            </button>
          ))}
        </div>
        <span className="spacer" />
        {status && (
          <span className="row muted" role="status" aria-label="Last run">
            Last run <StatusBadge status={status} />
          </span>
        )}
        <Button
          look="quiet"
          small
          icon={isOpen ? ChevronDown : ChevronUp}
          label={isOpen ? "Hide the results" : "Show the results"}
          onClick={() => useDock.setState({ isOpen: !isOpen })}
        />
      </header>
      {isOpen && (
        <div className="dock-body" role="tabpanel">
          {tab === "Rows" && <PreviewTab step={step} />}
          {tab === "Run" && <RunTab />}
          {tab === "Log" && <LogTab />}
          {tab === "Rejected" && <RejectedTab />}
          {tab === "Problems" && <ProblemsTab />}
        </div>
      )}
    </section>
  );
}
