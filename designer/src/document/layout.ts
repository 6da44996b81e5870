import dagre from "@dagrejs/dagre";
import type { Drawing, Element } from "./drawing";

/** In a file's own units, which are Spoon's pixels. */
export interface Point {
  x: number;
  y: number;
}

export const GRID = 8;
export const STEP_APART: Point = { x: 112, y: 80 };
const MARGIN = 48;

export const onGrid = (value: number) => Math.round(value / GRID) * GRID;

/** From left to right along the hops. */
function arrange(drawing: Drawing, elements: Element[], top: number): Map<string, Point> {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", ranksep: STEP_APART.x - 32, nodesep: STEP_APART.y - 32 });
  for (const { id } of elements) graph.setNode(id, { width: 32, height: 32 });
  for (const { from, to } of drawing.hops) {
    if (graph.hasNode(from) && graph.hasNode(to)) graph.setEdge(from, to, {});
  }
  dagre.layout(graph);
  return new Map(
    elements.map(({ id }) => {
      const { x, y } = graph.node(id) as Point;
      return [id, { x: onGrid(x + MARGIN), y: onGrid(y + top) }];
    }),
  );
}

function bottomOfNotes(drawing: Drawing): number {
  const bottoms = drawing.notes.map((note) => note.y + 16 * note.text.split("\n").length);
  return Math.max(0, ...bottoms);
}

export function autoLayout(drawing: Drawing): Map<string, Point> {
  return arrange(drawing, drawing.elements, bottomOfNotes(drawing) + MARGIN);
}

const isPlaced = (element: Element) => element.x !== undefined;

let last = { outline: "", places: new Map<string, Point>() };

/** Where each element is shown. Those that the file does not place go below the others. */
export function placesOf(drawing: Drawing): Map<string, Point> {
  const placed = drawing.elements.filter(isPlaced);
  const loose = drawing.elements.filter((element) => !isPlaced(element));
  const places = new Map(placed.map(({ id, x = 0, y = 0 }) => [id, { x, y }]));
  if (loose.length === 0) return places;
  const top = Math.max(bottomOfNotes(drawing), ...placed.map(({ y = 0 }) => y + 32)) + MARGIN;
  const outline = JSON.stringify([top, loose.map(({ id }) => id), drawing.hops]);
  if (last.outline !== outline) last = { outline, places: arrange(drawing, loose, top) };
  return new Map([...places, ...last.places]);
}

/** Gives every element the position that it is shown at, so that none moves by itself. */
export function pinned(drawing: Drawing): Drawing {
  if (drawing.elements.every(isPlaced)) return drawing;
  const places = placesOf(drawing);
  return {
    ...drawing,
    elements: drawing.elements.map((each) => ({ ...each, ...places.get(each.id) })),
  };
}

/** The first place at or below a point that no element takes. */
export function freePlace(drawing: Drawing, near: Point): Point {
  const taken = [...placesOf(drawing).values()];
  const place = { x: onGrid(near.x), y: onGrid(near.y) };
  const isNear = (other: Point) =>
    Math.abs(other.x - place.x) < 80 && Math.abs(other.y - place.y) < 64;
  while (taken.some(isNear)) place.y += STEP_APART.y;
  return place;
}
