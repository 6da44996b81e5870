import { MousePointerClick, RefreshCw, Wrench } from "lucide-react";
import { useState } from "react";
import { task } from "../api/tasks";
import { useLoad } from "../api/useLoad";
import { typeOf } from "../catalog/catalog";
import { useCheck } from "../checking/useCheck";
import { type Drawing, type Element, elementNamed } from "../document/drawing";
import { feedersOf } from "../document/hops";
import { rowsSignature } from "../document/signature";
import { useEdit } from "../document/store";
import { RowsTable } from "../rows/RowsTable";
import { Button } from "../ui/Button";
import { Empty, Loaded } from "../ui/Empty";
import { counted } from "../ui/format";
import { useKey } from "../ui/useKey";

const ROWS = 1000;
const DELAY_MS = 250;

/** Only what runs on this machine alone follows each edit. A half-typed query should reach no server. */
function followsEdits(drawing: Drawing, step: Element): boolean {
  const options = typeOf(drawing.kind, step)?.options ?? [];
  return !options.some(({ role, key }) => role === "sql" || role === "javascript" || key === "url");
}

function StepRows({ step }: { step: Element }) {
  const edit = useEdit();
  const { drawing } = edit;
  const signature = rowsSignature(drawing, step.id);
  const [asked, setAsked] = useState(signature);
  const shown = followsEdits(drawing, step) ? signature : asked;
  const feeders = feedersOf(drawing, step.id);
  const unready = useCheck(({ problems }) =>
    problems.find(
      ({ severity, step: name }) =>
        severity === "error" && feeders.has(elementNamed(drawing, name ?? "")?.id ?? ""),
    ),
  );
  const load = useLoad(
    unready ? null : shown,
    (signal) => task("preview", { edit, step: step.name, rows: ROWS }, { signal }),
    DELAY_MS,
  );
  const refresh = () => {
    setAsked(signature);
    load.reload();
  };
  useKey("Ctrl+Enter", refresh);
  if (unready) {
    return (
      <Empty icon={Wrench} title={`“${unready.step}” is not ready`}>
        <p>Its rows show here once its problems are mended.</p>
      </Empty>
    );
  }
  const count = load.value?.rows.length;
  const isWithheld = typeOf(drawing.kind, step)?.sideEffects && !typeOf(drawing.kind, step)?.source;
  return (
    <>
      <div className="row dock-caption">
        <b>{step.name}</b>
        <span className="grow muted">
          {count !== undefined && `${count >= ROWS ? "The first " : ""}${counted(count, "row")}`}
          {count !== undefined && isWithheld && " that reach it. A preview changes nothing."}
        </span>
        {shown !== signature && <span className="badge stopped">Edited since</span>}
        <Button
          look="quiet"
          small
          icon={RefreshCw}
          title="Refresh (Ctrl+Enter)"
          busy={load.loading}
          onClick={refresh}
        >
          Refresh
        </Button>
      </div>
      <Loaded load={load}>{(table) => <RowsTable table={table} />}</Loaded>
    </>
  );
}

export function PreviewTab({ step }: { step?: Element }) {
  if (step) return <StepRows key={step.id} step={step} />;
  return (
    <Empty icon={MousePointerClick} title="Click a step to see its rows">
      <p>A preview reads from the sources, and writes to no target.</p>
    </Empty>
  );
}
