import { getBezierPath, getStraightPath, Position } from "@xyflow/react";
import { GRID, onGrid, type Point } from "../document/layout";

/** Spoon's icons are small, so a file's positions are spread by this much. */
export const SCALE = 1.5;
export const NODE_SIZE = 52;
export const SNAP: [number, number] = [GRID * SCALE, GRID * SCALE];

export const toCanvas = ({ x, y }: Point): Point => ({ x: x * SCALE, y: y * SCALE });
export const toFile = ({ x, y }: Point): Point => ({ x: onGrid(x / SCALE), y: onGrid(y / SCALE) });

const GAP = 4;
const CAPTION_HEIGHT = 34;

/** Where a line from the centre of a node leaves it. Downwards it must clear the caption too. */
function exit(centre: Point, towards: Point): Point {
  const [dx, dy] = [towards.x - centre.x, towards.y - centre.y];
  const half = NODE_SIZE / 2 + GAP;
  const hasRoom = dy > NODE_SIZE + 2 * CAPTION_HEIGHT;
  const reach = hasRoom && dy > Math.abs(dx) ? half + CAPTION_HEIGHT : half;
  const share = Math.min(reach / Math.abs(dx), reach / Math.abs(dy), 0.5);
  return { x: centre.x + dx * share, y: centre.y + dy * share };
}

/** A curve from side to side where a hop leads to the right. Kettle's go every way, and are straight. */
export function hopPath(from: Point, to: Point): [path: string, labelX: number, labelY: number] {
  const run = to.x - from.x - NODE_SIZE;
  const isCurve = run > 40 && run > Math.abs(to.y - from.y) / 3;
  const start = isCurve ? { x: from.x + NODE_SIZE / 2, y: from.y } : exit(from, to);
  const end = isCurve ? { x: to.x - NODE_SIZE / 2 - GAP, y: to.y } : exit(to, from);
  const ends = { sourceX: start.x, sourceY: start.y, targetX: end.x, targetY: end.y };
  const [path, x, y] = isCurve
    ? getBezierPath({ ...ends, sourcePosition: Position.Right, targetPosition: Position.Left })
    : getStraightPath(ends);
  return [path, x, y];
}
