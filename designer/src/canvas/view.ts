import { useReactFlow, useStore, useStoreApi } from "@xyflow/react";
import { useEffect } from "react";
import type { Point } from "../document/layout";
import { NODE_SIZE, toFile } from "./geometry";

export const FIT = { maxZoom: 1, padding: "72px" } as const;

const MARGIN = 80;
const CORNER = 48;

/** Gives the point of the drawing that is at these shares of the canvas's width and height. */
export function usePointInView(): (across: number, down: number) => Point {
  const store = useStoreApi();
  return (across, down) => {
    const { width, height, transform } = store.getState();
    const [x, y, zoom] = transform;
    return toFile({ x: (width * across - x) / zoom, y: (height * down - y) / zoom });
  };
}

/** Fits the drawing and puts it at the top left, where the panels that open later cover least of it. */
export function useCornerView(): () => void {
  const flow = useReactFlow();
  const store = useStoreApi();
  return () => {
    const nodes = flow.getNodes();
    if (nodes.length === 0) return;
    const { width, height, minZoom } = store.getState();
    const bounds = flow.getNodesBounds(nodes);
    const fit = (room: number, size: number) => (room - 2 * CORNER) / (size + NODE_SIZE);
    const zoom = Math.max(
      minZoom,
      Math.min(1, fit(width, bounds.width), fit(height, bounds.height)),
    );
    void flow.setViewport({ x: CORNER - bounds.x * zoom, y: CORNER - bounds.y * zoom, zoom });
  };
}

/** Pans to a selected step that is out of sight, as when it is new or a panel has opened over it. */
export function useKeepInView(id: string | undefined): void {
  const flow = useReactFlow();
  const width = useStore((state) => state.width);
  const height = useStore((state) => state.height);
  const isThere = useStore((state) => state.nodeLookup.has(id ?? ""));
  useEffect(() => {
    const node = flow.getNode(id ?? "");
    if (node?.type !== "element" || node.dragging || width === 0) return;
    const { x, y, zoom } = flow.getViewport();
    const shift = (start: number, offset: number, room: number) => {
      const centre = (start + NODE_SIZE / 2) * zoom + offset;
      const isHidden = centre < NODE_SIZE / 2 || centre > room - NODE_SIZE;
      return isHidden ? Math.min(Math.max(centre, MARGIN), room - MARGIN) - centre : 0;
    };
    const [dx, dy] = [shift(node.position.x, x, width), shift(node.position.y, y, height)];
    if (dx !== 0 || dy !== 0)
      void flow.setViewport({ x: x + dx, y: y + dy, zoom }, { duration: 150 });
  }, [flow, id, isThere, width, height]);
}
