import type { Drawing } from "./drawing";
import { feedersOf } from "./hops";

/** A text that changes when what a drawing does changes, and not when it only looks different. */
export function signatureOf(drawing: Drawing, ids?: Set<string>): string {
  const elements = drawing.elements
    .filter(({ id }) => ids?.has(id) ?? true)
    .map((element) => ({ ...element, x: 0, y: 0, description: "" }));
  const hops = drawing.hops.filter(({ from }) => ids?.has(from) ?? true);
  return JSON.stringify({ ...drawing, elements, hops, notes: [], description: "" });
}

/** The same for the rows of one step. */
export function rowsSignature(drawing: Drawing, id: string): string {
  return signatureOf(drawing, feedersOf(drawing, id));
}
