import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { ArrowUpRight, Check, LoaderCircle, Square, X } from "lucide-react";
import { memo } from "react";
import { useShallow } from "zustand/shallow";
import { goInto } from "../app/route";
import { typeOf } from "../catalog/catalog";
import { TypeIcon } from "../catalog/TypeIcon";
import { problemsOf, useCheck } from "../checking/useCheck";
import type { Drawing, Element } from "../document/drawing";
import { slowestOf, useRun } from "../running/runs";
import { TONE_ICONS } from "../ui/Notice";
import { NODE_SIZE } from "./geometry";

export type ElementNodeType = Node<{ element: Element; kind: Drawing["kind"] }, "element">;

const STATUS_ICONS = { running: LoaderCircle, finished: Check, failed: X, stopped: Square };

function ProblemMark({ name }: { name: string }) {
  const [severity, message] = useCheck(
    useShallow(({ problems }) => {
      const own = problemsOf(problems, name);
      const worst =
        own.find((each) => each.severity === "error") ??
        own.find((each) => each.severity === "warning");
      return [worst?.severity, worst?.message] as const;
    }),
  );
  if (!severity) return null;
  const Icon = TONE_ICONS[severity];
  return (
    <span className={`mark problem ${severity}`} role="img" aria-label={message} title={message}>
      <Icon size={13} />
    </span>
  );
}

export const ElementNode = memo(function ElementNode({
  data: { element, kind },
}: NodeProps<ElementNodeType>) {
  const { name, copies } = element;
  const type = typeOf(kind, element);
  const status = useRun((run) => run?.parts[name]?.status);
  const isSlowest = useRun((run) => slowestOf(Object.values(run?.parts ?? {}))?.name === name);
  const called = useCheck(({ calls }) => calls.find(({ from }) => from === name)?.path);
  const StatusIcon = status && STATUS_ICONS[status];
  return (
    <div
      className={`element ${type ? "" : "unknown"}`}
      title={element.description || undefined}
      onDoubleClick={() => called && goInto(called)}
    >
      <TypeIcon type={type} size={NODE_SIZE} />
      <Handle type="target" position={Position.Left} isConnectableStart={false} />
      <Handle type="source" position={Position.Right} title="Drag to another step" />
      <ProblemMark name={name} />
      {StatusIcon && (
        <span className={`mark status ${status}`} role="img" aria-label={status}>
          <StatusIcon
            size={11}
            strokeWidth={3}
            className={status === "running" ? "spinning" : undefined}
          />
        </span>
      )}
      {copies !== "1" && <span className="mark copies">×{copies}</span>}
      {called && (
        <button
          type="button"
          className="mark call nodrag"
          aria-label={`Open ${called}`}
          title={`Open ${called}`}
          onClick={() => goInto(called)}
        >
          <ArrowUpRight size={12} />
        </button>
      )}
      <div className="caption">
        <span>{name}</span>
        {isSlowest && <em>slowest</em>}
      </div>
    </div>
  );
});
