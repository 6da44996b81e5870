import { BaseEdge, type Edge, EdgeLabelRenderer, type EdgeProps } from "@xyflow/react";
import { Check, X } from "lucide-react";
import { memo } from "react";
import { useShallow } from "zustand/shallow";
import type { HopKind } from "../document/hops";
import { type Run, useRun } from "../running/runs";
import { counted, shortCount } from "../ui/format";
import { hopPath, NODE_SIZE } from "./geometry";

export interface HopData extends Record<string, unknown> {
  style: HopKind["style"];
  label: string;
  enabled: boolean;
  /** Whose count, and which, tells the rows on this hop. Only a transformation's hops have one. */
  meter?: { step: string; count: "read" | "written" | "rejected" };
}

export type HopEdgeType = Edge<HopData, "hop">;

const STYLES: HopData["style"][] = [
  "rows",
  "target",
  "info",
  "error",
  "always",
  "on_success",
  "on_failure",
];

/** An arrowhead in the colour of each style. */
export function HopMarkers() {
  return (
    <svg className="hop-markers" aria-hidden>
      {[...STYLES, "selected"].map((style) => (
        <marker
          key={style}
          id={`arrow-${style}`}
          className={`hop ${style}`}
          viewBox="0 0 10 10"
          refX="8"
          refY="5"
          markerWidth="9"
          markerHeight="9"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0.5 10 5 0 9.5z" />
        </marker>
      ))}
    </svg>
  );
}

function flowOf(run: Run | undefined, meter: HopData["meter"]): [rows?: number, rate?: number] {
  const step = meter && run?.parts[meter.step];
  if (!step) return [];
  const rows = step[meter.count];
  return step.status === "running" && step.seconds > 0 ? [rows, rows / step.seconds] : [rows];
}

export const HopEdge = memo(function HopEdge(props: EdgeProps<HopEdgeType>) {
  const { data, selected, sourceX, sourceY, targetX, targetY } = props;
  const [rows, rate] = useRun(useShallow((run) => flowOf(run, data?.meter)));
  if (!data) return null;
  // The handles reach half their width beyond the node.
  const inset = NODE_SIZE / 2 + 5;
  const [path, x, y] = hopPath(
    { x: sourceX - inset, y: sourceY },
    { x: targetX + inset, y: targetY },
  );
  const Outcome = { on_success: Check, on_failure: X }[data.style as string];
  const classes = [
    "hop",
    data.style,
    selected && "selected",
    !data.enabled && "disabled",
    rate && "flowing",
  ];
  const className = classes.filter(Boolean).join(" ");
  return (
    <>
      <BaseEdge
        path={path}
        className={className}
        markerEnd={`url(#arrow-${selected ? "selected" : data.style})`}
      />
      {(Outcome || data.label || rows !== undefined) && (
        <EdgeLabelRenderer>
          <div
            className={`hop-label ${className}`}
            style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
          >
            {Outcome && <Outcome size={11} strokeWidth={3} />}
            {data.label && <span>{data.label}</span>}
            {rows !== undefined && (
              <b>{rows < 100_000 ? counted(rows, "row") : `${shortCount(rows)} rows`}</b>
            )}
            {rate !== undefined && <span>{shortCount(rate)}/s</span>}
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
});
