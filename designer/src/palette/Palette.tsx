import { useRef, useState } from "react";
import { DRAGGED_TYPE } from "../canvas/Canvas";
import { usePointInView } from "../canvas/view";
import { type ElementType, typesFor } from "../catalog/catalog";
import { titleOf } from "../catalog/titles";
import { TypeIcon } from "../catalog/TypeIcon";
import type { Drawing, Syntax } from "../document/drawing";
import { addElement, newElement } from "../document/elements";
import { addHop } from "../document/hops";
import { freePlace, placesOf, type Point, STEP_APART } from "../document/layout";
import { change, currentEdit, select, useDocument } from "../document/store";
import { matches, SearchBox } from "../ui/SearchBox";
import { useKey } from "../ui/useKey";
import "./palette.css";

const FIRST_FAMILIES = ["Sources", "Files", "Databases", "Fields", "Rows", "Flow", "Jobs"];

/** Spoon's users know "TableInput" as "Table input". */
const kettleWords = (type: ElementType) => type.kettle.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ");

/** By family; or under a query, the best matches first. */
function groupsOf(types: ElementType[], query: string): [string, ElementType[]][] {
  if (query === "") {
    const families = new Set([...FIRST_FAMILIES, ...types.map(({ family }) => family).sort()]);
    const readsOrWrites = ({ name }: ElementType) => Number(/^(read|write)_/.test(name));
    const usualFirst = types.toSorted((left, right) => readsOrWrites(right) - readsOrWrites(left));
    const byFamily = Map.groupBy(usualFirst, ({ family }) => family);
    return [...families].flatMap((family) =>
      byFamily.has(family) ? [[family, byFamily.get(family) ?? []]] : [],
    );
  }
  const rank = (type: ElementType) => {
    const title = titleOf(type.name).toLowerCase();
    const names = [title, ...kettleWords(type).toLowerCase().split("|")];
    const tests = [
      title === query,
      names.includes(query),
      title.startsWith(query),
      matches(names.join(" "), query),
      matches(`${title} ${type.kettle} ${type.family} ${type.summary}`, query),
    ];
    return tests.indexOf(true);
  };
  const found = types
    .filter((type) => rank(type) >= 0)
    .sort((left, right) => rank(left) - rank(right));
  return found.length > 0 ? [["Matches", found]] : [];
}

/** After the selected step and joined to it, or else near a point. */
function add(type: ElementType, otherwise: Point): void {
  const { drawing } = currentEdit();
  const [selected = ""] = useDocument.getState().selection;
  const before = placesOf(drawing).get(selected);
  const near = before ? { x: before.x + STEP_APART.x, y: before.y } : otherwise;
  const element = newElement(currentEdit(), type, freePlace(drawing, near));
  const added = addElement(drawing, element);
  change(() => (before && !type.source ? addHop(added, selected, element.id) : added));
  select(element.id);
}

export function Palette({ kind, syntax }: { kind: Drawing["kind"]; syntax: Syntax }) {
  const [query, setQuery] = useState("");
  const search = useRef<HTMLInputElement>(null);
  const pointInView = usePointInView();
  const hasStart = useDocument(({ edit }) => edit?.drawing.elements.some(({ start }) => start));
  const types = typesFor(kind).filter(
    ({ name, kettle }) => (syntax === "yaml" || kettle) && !(hasStart && name === "start"),
  );
  const groups = groupsOf(types, query.trim().toLowerCase());
  const take = (type: ElementType | undefined) => {
    if (!type) return;
    add(type, pointInView(0.1, 0.35));
    setQuery("");
    search.current?.blur();
  };
  useKey("/", () => search.current?.focus());
  return (
    <aside className="palette" aria-label="Palette">
      <SearchBox
        ref={search}
        label={kind === "job" ? "Search entries" : "Search steps"}
        value={query}
        onChange={setQuery}
        onKeyDown={({ key }) => {
          if (key === "Enter" && query) take(groups[0]?.[1][0]);
          if (key === "Escape") setQuery("");
        }}
      />
      <div className="scroll">
        {groups.map(([family, members]) => (
          <details key={family} open>
            <summary>{family}</summary>
            {members.map((type) => (
              <button
                key={type.name}
                type="button"
                className="list-row"
                title={type.summary}
                draggable
                onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_TYPE, type.name)}
                onClick={() => take(type)}
              >
                <TypeIcon type={type} size={22} />
                <span className="grow">{titleOf(type.name)}</span>
              </button>
            ))}
          </details>
        ))}
        {groups.length === 0 && <p className="padded muted">Nothing matches “{query}”.</p>}
      </div>
    </aside>
  );
}
