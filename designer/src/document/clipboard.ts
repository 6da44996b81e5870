import { typeOf } from "../catalog/catalog";
import { type Drawing, type Edit, type Element, newId, PASSWORD_STAND_IN } from "./drawing";
import { freeName, withNames } from "./elements";
import { GRID, pinned } from "./layout";

type Clip = Pick<Drawing, "kind" | "elements" | "hops" | "notes"> & { decantBase: string };

const OFFSET = 5 * GRID;

/** The selected elements and notes, with the hops between them. Empty where there are none. */
export function copyText({ base, drawing }: Edit, selection: string[]): string {
  const isSelected = (id: string) => selection.includes(id);
  const clip: Clip = {
    decantBase: base,
    kind: drawing.kind,
    elements: pinned(drawing).elements.filter(({ id, start }) => isSelected(id) && !start),
    hops: drawing.hops.filter(({ from, to }) => isSelected(from) && isSelected(to)),
    notes: drawing.notes.filter(({ id }) => isSelected(id)),
  };
  return clip.elements.length + clip.notes.length > 0 ? JSON.stringify(clip) : "";
}

/** From another file come only the options that this one can hold, and no stored password. */
function readClip(text: string, { base, syntax, drawing }: Edit): Clip | undefined {
  if (!text.startsWith('{"decantBase"')) return undefined;
  const clip = JSON.parse(text) as Clip;
  if (clip.decantBase === base) return clip;
  const foreign = JSON.parse(text.replace(PASSWORD_STAND_IN, "")) as Clip;
  const fits = (element: Element) => {
    const type = foreign.kind === drawing.kind ? typeOf(drawing.kind, element) : undefined;
    return type !== undefined && (syntax === "yaml" || type.kettle !== "");
  };
  const elements = foreign.elements.filter(fits).map((each) => ({ ...each, origin: undefined }));
  return { ...foreign, elements };
}

/** The drawing with what was copied, and the ids that the copies got. */
export function paste(text: string, edit: Edit): { drawing: Drawing; ids: string[] } | undefined {
  const clip = readClip(text, edit);
  if (!clip) return undefined;
  const drawing = pinned(edit.drawing);
  const shifted = ({ x = 0, y = 0 }) => ({ id: newId(), x: x + OFFSET, y: y + OFFSET });
  const copies = new Map<string, Element>();
  const names = new Map<string, string>();
  for (const element of clip.elements) {
    const elements = [...drawing.elements, ...copies.values()];
    const name = freeName({ ...drawing, elements }, element.name);
    copies.set(element.id, { ...element, ...shifted(element), name, number: "0" });
    names.set(element.name.toLowerCase(), name);
  }
  const elements = [...copies.values()].map((each) =>
    withNames(drawing.kind, each, (name) => names.get(name.toLowerCase()) ?? ""),
  );
  const hops = clip.hops.flatMap((hop) => {
    const [from, to] = [copies.get(hop.from)?.id, copies.get(hop.to)?.id];
    return from && to ? [{ ...hop, id: newId(), origin: undefined, from, to }] : [];
  });
  const notes = clip.notes.map((note) => ({ text: note.text, ...shifted(note) }));
  return {
    drawing: {
      ...drawing,
      elements: [...drawing.elements, ...elements],
      hops: [...drawing.hops, ...hops],
      notes: [...drawing.notes, ...notes],
    },
    ids: [...elements, ...notes].map(({ id }) => id),
  };
}
