import {
  applyNodeChanges,
  Background,
  type Connection,
  Controls,
  type EdgeChange,
  type NodeChange,
  ReactFlow,
  SelectionMode,
  useReactFlow,
} from "@xyflow/react";
import "@xyflow/react/dist/base.css";
import { MousePointerClick } from "lucide-react";
import { type DragEvent, useEffect, useState } from "react";
import { nounFor, typesFor } from "../catalog/catalog";
import { newId } from "../document/drawing";
import { addElement, moveParts, newElement } from "../document/elements";
import { addHop, canJoin, kindsFor } from "../document/hops";
import { change, currentEdit, select, useDocument, useDrawing } from "../document/store";
import { Empty } from "../ui/Empty";
import { ElementNode } from "./ElementNode";
import { edgesOf, type FlowNode, nodesOf } from "./flow";
import { NODE_SIZE, SNAP, toFile } from "./geometry";
import { HopEdge, type HopEdgeType, HopMarkers } from "./HopEdge";
import { NoteNode } from "./NoteNode";
import { FIT, useCornerView, useKeepInView } from "./view";
import "./canvas.css";

/** The kind of data that the palette hands over in a drag: a type's name. */
export const DRAGGED_TYPE = "application/x-decant-type";

const NODE_TYPES = { element: ElementNode, note: NoteNode };
const EDGE_TYPES = { hop: HopEdge };
const MULTI_SELECT_KEYS = ["Control", "Meta", "Shift"];

function applySelection(changes: (NodeChange | EdgeChange)[]): void {
  const picks = changes.filter((each) => each.type === "select");
  if (picks.length === 0) return;
  const selection = new Set(useDocument.getState().selection);
  for (const { id, selected } of picks) selection[selected ? "add" : "delete"](id);
  select(...selection);
}

function applyMoves(changes: NodeChange[]): void {
  const moves = changes.flatMap((each) =>
    each.type === "position" && each.position && !each.dragging
      ? [[each.id, toFile(each.position)] as const]
      : [],
  );
  if (moves.length > 0) change((drawing) => moveParts(drawing, new Map(moves)), "move");
}

function connect({ source, target }: Connection): void {
  const id = newId();
  change((drawing) => addHop(drawing, source, target, id));
  const { drawing } = currentEdit();
  const hop = drawing.hops.find((each) => each.id === id);
  // Where a step has named outputs or inputs, the hop's panel asks which this is.
  if (hop && kindsFor(drawing, hop).some(({ style }) => style === "target" || style === "info"))
    select(id);
}

export function Canvas() {
  const drawing = useDrawing();
  const selection = useDocument((state) => state.selection);
  const flow = useReactFlow();
  const [nodes, setNodes] = useState(() => nodesOf(drawing, selection, []));
  const [edges, setEdges] = useState(() => edgesOf(drawing, selection, []));
  const showFromTheCorner = useCornerView();
  useEffect(() => {
    setNodes((before) => nodesOf(drawing, selection, before));
    setEdges((before) => edgesOf(drawing, selection, before));
  }, [drawing, selection]);
  useKeepInView(selection.length === 1 ? selection[0] : undefined);

  const drop = (event: DragEvent) => {
    const type = typesFor(drawing.kind).find(
      ({ name }) => name === event.dataTransfer.getData(DRAGGED_TYPE),
    );
    if (!type) return;
    const { x, y } = flow.screenToFlowPosition(
      { x: event.clientX, y: event.clientY },
      { snapToGrid: false },
    );
    const element = newElement(
      currentEdit(),
      type,
      toFile({ x: x - NODE_SIZE / 2, y: y - NODE_SIZE / 2 }),
    );
    change((before) => addElement(before, element));
    select(element.id);
  };
  return (
    <div
      className="canvas"
      onDrop={drop}
      onDragOver={(event) =>
        event.dataTransfer.types.includes(DRAGGED_TYPE) && event.preventDefault()
      }
    >
      <HopMarkers />
      <ReactFlow<FlowNode, HopEdgeType>
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onNodesChange={(changes) => {
          setNodes((before) => applyNodeChanges(changes, before));
          applySelection(changes);
          applyMoves(changes);
        }}
        onEdgesChange={applySelection}
        onConnect={connect}
        isValidConnection={({ source, target }) => canJoin(drawing, source, target)}
        connectionRadius={NODE_SIZE + 12}
        deleteKeyCode={null}
        multiSelectionKeyCode={MULTI_SELECT_KEYS}
        selectionMode={SelectionMode.Partial}
        zoomOnDoubleClick={false}
        snapToGrid
        snapGrid={SNAP}
        minZoom={0.15}
        onInit={showFromTheCorner}
        attributionPosition="bottom-right"
      >
        <Background gap={2 * SNAP[0]} size={1.5} />
        <Controls showInteractive={false} fitViewOptions={FIT} orientation="horizontal" />
      </ReactFlow>
      {nodes.length === 0 && (
        <Empty icon={MousePointerClick} title={`Drag a ${nounFor(drawing.kind)} here`}>
          <p>
            Begin with a source such as Read CSV or Read table, or press <kbd>/</kbd> to search.
          </p>
        </Empty>
      )}
    </div>
  );
}
