import type { Drawing, Hop } from "../document/drawing";
import { endsOf, kindOf } from "../document/hops";
import { placesOf } from "../document/layout";
import type { ElementNodeType } from "./ElementNode";
import { toCanvas } from "./geometry";
import type { HopData, HopEdgeType } from "./HopEdge";
import type { NoteNodeType } from "./NoteNode";

// A drawing in React Flow's terms. What has not changed stays the same object, so it is not drawn again.

export type FlowNode = ElementNodeType | NoteNodeType;

const partOf = (node: FlowNode) => (node.type === "note" ? node.data.note : node.data.element);

export function nodesOf(drawing: Drawing, selection: string[], before: FlowNode[]): FlowNode[] {
  const places = placesOf(drawing);
  const known = new Map(before.map((node) => [node.id, node]));
  const notes = drawing.notes.map((note): FlowNode => {
    return {
      id: note.id,
      type: "note",
      position: toCanvas(note),
      data: { note },
      zIndex: -1,
      ariaLabel: "Note",
    };
  });
  const elements = drawing.elements.map((element): FlowNode => {
    const position = toCanvas(places.get(element.id) ?? { x: 0, y: 0 });
    return {
      id: element.id,
      type: "element",
      position,
      data: { element, kind: drawing.kind },
      ariaLabel: element.name,
    };
  });
  return [...notes, ...elements].map((node) => {
    const old = known.get(node.id);
    const selected = selection.includes(node.id);
    if (!old) return { ...node, selected };
    const position = old.dragging ? old.position : node.position;
    const isInPlace = old.position.x === position.x && old.position.y === position.y;
    if (partOf(old) === partOf(node) && old.selected === selected && isInPlace) return old;
    return { ...node, selected, position, measured: old.measured, dragging: old.dragging };
  });
}

/** The engine counts by step, so a hop has a count where it is one step's only way in or out. */
function meterOf(drawing: Drawing, hop: Hop, style: HopData["style"]): HopData["meter"] {
  const [from, to] = endsOf(drawing, hop);
  if (drawing.kind === "job" || !hop.enabled) return undefined;
  if (style === "error") return { step: from.name, count: "rejected" };
  const others = drawing.hops.filter((other) => other !== hop && other.enabled);
  const isShared = (other: Hop) =>
    other.from === hop.from && kindOf(drawing, other).style !== "error";
  const getsEveryRow = (style !== "target" && !from.distribute) || !others.some(isShared);
  if (getsEveryRow) return { step: from.name, count: "written" };
  return others.some((other) => other.to === hop.to) ? undefined : { step: to.name, count: "read" };
}

export function edgesOf(
  drawing: Drawing,
  selection: string[],
  before: HopEdgeType[],
): HopEdgeType[] {
  const known = new Map(before.map((edge) => [edge.id, edge]));
  return drawing.hops.map((hop) => {
    const { style, label } = kindOf(drawing, hop);
    const [from, to] = endsOf(drawing, hop);
    const edge: HopEdgeType = {
      id: hop.id,
      type: "hop",
      source: hop.from,
      target: hop.to,
      selected: selection.includes(hop.id),
      ariaLabel: `Hop from ${from.name} to ${to.name}`,
      data: { style, label, enabled: hop.enabled, meter: meterOf(drawing, hop, style) },
    };
    const old = known.get(hop.id);
    return old && JSON.stringify(old) === JSON.stringify(edge) ? old : edge;
  });
}
