import { call } from "../api/client";
import type { Drawing, Edit } from "./drawing";

const FLAGS = ["kettleBehaviour", "uniqueConnections"];
const ELEMENT_FLAGS = ["distribute", "drawn", "parallel", "start"];

type Sent = Record<string, unknown>;

/** The server sends each scalar of a drawing as a text. */
function typed(sent: Sent, flags: string[]): Sent {
  const part = { ...sent };
  for (const flag of flags) part[flag] = sent[flag] === "true";
  for (const axis of ["x", "y"]) if (axis in sent) part[axis] = Number(sent[axis]);
  return part;
}

function drawingFrom(sent: Sent): Drawing {
  const parts = (key: string, flags: string[], defaults: Sent = {}) =>
    ((sent[key] ?? []) as Sent[]).map((part, index) =>
      typed({ id: `${key}-${index}`, ...defaults, ...part }, flags),
    );
  return {
    ...typed(sent, FLAGS),
    elements: parts("elements", ELEMENT_FLAGS, { copies: "1", number: "0" }),
    hops: parts("hops", ["enabled"]),
    notes: parts("notes", []),
  } as unknown as Drawing;
}

/** Gives the newest edits that were left unsaved, unless it is asked for the `saved` file. */
export async function fetchFile(path: string, how: { saved?: boolean; discard?: string } = {}) {
  type Opened = Omit<Edit, "drawing"> & { drawing: Sent; unsaved: boolean };
  const { unsaved, drawing, ...file } = await call<Opened>("open", { path, ...how });
  const edit: Edit = { ...file, drawing: drawingFrom(drawing) };
  return { edit, unsaved };
}
