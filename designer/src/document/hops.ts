import { type OptionSpec, type Role, typeOf } from "../catalog/catalog";
import { titleOf } from "../catalog/titles";
import {
  type Drawing,
  type Element,
  elementById,
  elementNamed,
  type Hop,
  newId,
  sameName,
} from "./drawing";
import { updateElement, withNames } from "./elements";
import { referencesIn, withReference } from "./references";

/** What a hop is for. In a transformation, the options of the steps at its ends say so. */
export interface HopKind {
  id: string;
  style: "rows" | "target" | "info" | "error" | "always" | "on_success" | "on_failure";
  title: string;
  help: string;
}

const ROWS: HopKind = {
  id: "rows",
  style: "rows",
  title: "Rows",
  help: "The step's ordinary output.",
};
const ERROR: HopKind = {
  id: "error",
  style: "error",
  title: "Rejected rows",
  help: "Rows that the step cannot handle go here, and the run goes on.",
};
const FOLLOWS: HopKind[] = [
  { id: "on_success", style: "on_success", title: "On success", help: "When the entry succeeded." },
  { id: "on_failure", style: "on_failure", title: "On failure", help: "When the entry failed." },
  { id: "always", style: "always", title: "Always", help: "However the entry ended." },
];

export function endsOf(drawing: Drawing, hop: Hop): [Element, Element] {
  const [from, to] = [elementById(drawing, hop.from), elementById(drawing, hop.to)];
  if (!from || !to) throw new Error("a hop has lost one of its ends");
  return [from, to];
}

function specsOf(drawing: Drawing, element: Element): OptionSpec[] {
  return typeOf(drawing.kind, element)?.options ?? [];
}

export function kindsFor(drawing: Drawing, hop: Hop): HopKind[] {
  if (drawing.kind === "job") return FOLLOWS;
  const [from, to] = endsOf(drawing, hop);
  const offered = (element: Element, role: "target" | "info") =>
    specsOf(drawing, element)
      .filter((spec) => spec.role === role || spec.items.some((item) => item.role === role))
      .map(({ key, help }) => ({ id: `${role} ${key}`, style: role, title: titleOf(key), help }));
  return [ROWS, ...offered(from, "target"), ...offered(to, "info"), ERROR];
}

/** `label` goes on the canvas. */
export function kindOf(
  drawing: Drawing,
  hop: Hop,
): Pick<HopKind, "id" | "style"> & { label: string } {
  if (hop.follow) return { id: hop.follow, style: hop.follow, label: "" };
  const [from, to] = endsOf(drawing, hop);
  if (sameName(from.onError?.to ?? "", to.name)) return { ...ERROR, label: "rejected" };
  for (const [role, owner, other] of [
    ["target", from, to],
    ["info", to, from],
  ] as const) {
    const found = referencesIn(specsOf(drawing, owner), owner.options ?? {}).filter(
      (each) => each.role === role && sameName(each.name, other.name),
    );
    const label = found.map((each) => each.label).join(", ");
    if (found[0]) return { id: `${role} ${found[0].key}`, style: role, label };
  }
  return { ...ROWS, label: "" };
}

export function updateHop(drawing: Drawing, id: string, parts: Partial<Hop>): Drawing {
  const hops = drawing.hops.map((hop) => (hop.id === id ? { ...hop, ...parts } : hop));
  return { ...drawing, hops };
}

/** Takes each end of a hop out of the other's options. */
function withPlainHop(drawing: Drawing, hop: Hop): Drawing {
  const [from, to] = endsOf(drawing, hop);
  const without = (owner: Element, other: Element, cleared: Role) =>
    withNames(drawing.kind, owner, (name, role) =>
      role === cleared && sameName(name, other.name) ? "" : name,
    );
  const elements = drawing.elements.map((each) =>
    each === from ? without(from, to, "target") : each === to ? without(to, from, "info") : each,
  );
  return { ...drawing, elements };
}

export function setHopKind(drawing: Drawing, hop: Hop, kind: HopKind): Drawing {
  const { style } = kind;
  if (style === "always" || style === "on_success" || style === "on_failure") {
    return updateHop(drawing, hop.id, { follow: style });
  }
  const plain = withPlainHop(drawing, hop);
  const [from, to] = endsOf(plain, hop);
  if (style === "rows") return plain;
  if (style === "error") {
    const fields = from.onError ?? { description_field: "error", fields_field: "error_fields" };
    return updateElement(plain, from.name, { onError: { ...fields, to: to.name } });
  }
  const [owner, other] = style === "target" ? [from, to] : [to, from];
  const spec = specsOf(plain, owner).find(({ key }) => `${style} ${key}` === kind.id);
  const options = spec && withReference(spec, style, owner.options ?? {}, other.name);
  return options ? updateElement(plain, owner.name, { options }) : plain;
}

/** The ids of the steps whose rows can reach this one, and its own. */
export function feedersOf(drawing: Drawing, id: string): Set<string> {
  const found = new Set([id]);
  for (const each of found) {
    for (const hop of drawing.hops) if (hop.to === each && hop.enabled) found.add(hop.from);
  }
  return found;
}

/** Only a job may loop, and nothing leads to its start. */
export function canJoin(drawing: Drawing, from: string, to: string): boolean {
  if (from === to || drawing.hops.some((hop) => hop.from === from && hop.to === to)) return false;
  if (drawing.kind === "job") return !elementById(drawing, to)?.start;
  return !feedersOf(drawing, from).has(to);
}

export function addHop(drawing: Drawing, from: string, to: string, id = newId()): Drawing {
  if (!canJoin(drawing, from, to)) return drawing;
  const hop: Hop = { id, from, to, enabled: true };
  if (drawing.kind === "job")
    hop.follow = elementById(drawing, from)?.start ? "always" : "on_success";
  return { ...drawing, hops: [...drawing.hops, hop] };
}

/** Sets an element's options, and draws the hop to or from each step that they newly name. */
export function setOptions(
  drawing: Drawing,
  element: Element,
  options: Element["options"],
): Drawing {
  const specs = specsOf(drawing, element);
  const before = referencesIn(specs, element.options ?? {});
  let revised = updateElement(drawing, element.name, { options });
  for (const { role, name } of referencesIn(specs, options ?? {})) {
    const other = elementNamed(drawing, name);
    if (!other || before.some((each) => each.role === role && each.name === name)) continue;
    if (role === "target") revised = addHop(revised, element.id, other.id);
    if (role === "info") revised = addHop(revised, other.id, element.id);
  }
  return revised;
}

/** Removes elements, hops and notes, and every mention of them. A job keeps its start. */
export function removeParts(drawing: Drawing, ids: string[]): Drawing {
  const onlyStart = drawing.elements.find((each) => each.start);
  const gone = new Set(ids.filter((id) => id !== onlyStart?.id));
  if (gone.size === 0) return drawing;
  const plain = drawing.hops.filter(({ id }) => gone.has(id)).reduce(withPlainHop, drawing);
  const isGone = (name: string) => gone.has(elementNamed(drawing, name)?.id ?? "");
  return {
    ...plain,
    elements: plain.elements
      .filter(({ id }) => !gone.has(id))
      .map((each) => withNames(drawing.kind, each, (name) => (isGone(name) ? "" : name))),
    hops: plain.hops.filter((hop) => ![hop.id, hop.from, hop.to].some((id) => gone.has(id))),
    notes: plain.notes.filter(({ id }) => !gone.has(id)),
  };
}
