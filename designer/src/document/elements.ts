import { type ElementType, type Role, typeOf } from "../catalog/catalog";
import { titleOf } from "../catalog/titles";
import {
  type Drawing,
  type Edit,
  type Element,
  elementNamed,
  newId,
  sameName,
  type Values,
} from "./drawing";
import { type Point, pinned } from "./layout";
import { mapReferences } from "./references";
import { textOf } from "./values";

export function freeName(drawing: Drawing, wanted: string): string {
  if (!elementNamed(drawing, wanted)) return wanted;
  const stem = wanted.replace(/ \d+$/, "");
  let number = 2;
  while (elementNamed(drawing, `${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

/** A Kettle file cannot say every default, and then takes the first choice that it can. */
function kettleChoices({ options }: ElementType): Values {
  const values: Values = {};
  for (const { key, choices, default: usual } of options) {
    const words = choices.filter(({ yamlOnly }) => !yamlOnly).map(({ value }) => value);
    if (words.length > 0 && !words.includes(textOf(usual))) values[key] = words[0];
  }
  return values;
}

export function newElement({ drawing, syntax }: Edit, type: ElementType, at: Point): Element {
  return {
    id: newId(),
    name: freeName(drawing, titleOf(type.name)),
    description: "",
    type: type.name,
    options: syntax === "kettle" ? kettleChoices(type) : {},
    ...at,
    copies: "1",
    distribute: false,
    drawn: true,
    parallel: false,
    number: "0",
    start: drawing.kind === "job" && type.name === "start",
  };
}

export function addElement(drawing: Drawing, element: Element): Drawing {
  const placed = pinned(drawing);
  return { ...placed, elements: [...placed.elements, element] };
}

/** Every drawing of a job's entry changes with it. */
export function updateElement(drawing: Drawing, name: string, parts: Partial<Element>): Drawing {
  const elements = drawing.elements.map((each) =>
    each.name === name ? { ...each, ...parts } : each,
  );
  return { ...drawing, elements };
}

/** Replaces the names of steps in an element's options and error handling. "" clears one. */
export function withNames(
  kind: Drawing["kind"],
  element: Element,
  revise: (name: string, role: Role) => string,
): Element {
  const specs = typeOf(kind, element)?.options ?? [];
  const to = element.onError && revise(element.onError.to, "target");
  return {
    ...element,
    options: element.options && mapReferences(specs, element.options, revise),
    onError: to ? { ...element.onError, to } : undefined,
  };
}

export function renameElement(drawing: Drawing, from: string, to: string): Drawing {
  const revise = (name: string) => (sameName(name, from) ? to : name);
  const { elements } = updateElement(drawing, from, { name: to });
  return { ...drawing, elements: elements.map((each) => withNames(drawing.kind, each, revise)) };
}

export function moveParts(drawing: Drawing, places: Map<string, Point>): Drawing {
  const move = <Part extends { id: string }>(part: Part) => ({ ...part, ...places.get(part.id) });
  const placed = pinned(drawing);
  return { ...placed, elements: placed.elements.map(move), notes: placed.notes.map(move) };
}
