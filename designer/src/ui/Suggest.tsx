import { type ComponentProps, useId, useLayoutEffect, useRef, useState } from "react";

export interface Suggestion {
  value: string;
  /** Shown in place of the value, and beside it. */
  label?: string;
  detail?: string;
}

interface Props extends Omit<ComponentProps<"input">, "onChange" | "value"> {
  label: string;
  value: string;
  suggestions?: Suggestion[];
  /** Offered after "${". */
  variables?: string[];
  onChange: (value: string) => void;
  /** When a suggestion is taken, in place of `onChange`. */
  onPick?: (value: string) => void;
}

const MOST_SHOWN = 100;
const LIST_HEIGHT = 224;

function offered(value: string, caret: number | null, all: Suggestion[], variables: string[]) {
  if (caret === null) return all;
  const holds = (text: string, part: string) => text.toLowerCase().includes(part.toLowerCase());
  const [, head, begun] = /^(.*)\$\{([\w.]*)$/.exec(value.slice(0, caret)) ?? [];
  if (begun === undefined)
    return all.filter((each) => holds(each.value, value) && each.value !== value);
  const tail = value.slice(caret).replace(/^[\w.]*\}/, "");
  return variables
    .filter((name) => holds(name, begun))
    .map((name): Suggestion => ({
      value: `${head}\${${name}}${tail}`,
      label: name,
      detail: "variable",
    }));
}

/** A text field that takes any text, and offers some. */
export function Suggest(props: Props) {
  const { label, value, suggestions = [], variables = [], onChange, onPick, ...rest } = props;
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLUListElement>(null);
  // The caret is null until something is typed, and then all suggestions show.
  const [open, setOpen] = useState<{ caret: number | null; active: number }>();
  const shown = open ? offered(value, open.caret, suggestions, variables).slice(0, MOST_SHOWN) : [];
  useLayoutEffect(() => {
    const box = input.current?.getBoundingClientRect();
    if (!list.current || !box) return;
    const fitsBelow = box.bottom + LIST_HEIGHT < innerHeight;
    const width = Math.max(box.width, 220);
    Object.assign(list.current.style, {
      left: `${Math.min(box.left, innerWidth - width - 8)}px`,
      width: `${width}px`,
      top: fitsBelow ? `${box.bottom + 4}px` : "auto",
      bottom: fitsBelow ? "auto" : `${innerHeight - box.top + 4}px`,
    });
    list.current.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  });
  const pick = (suggestion: Suggestion) => {
    (onPick ?? onChange)(suggestion.value);
    setOpen(undefined);
  };
  return (
    <>
      <input
        {...rest}
        ref={input}
        role="combobox"
        aria-label={label}
        aria-expanded={shown.length > 0}
        aria-controls={id}
        autoComplete="off"
        spellCheck={false}
        value={value}
        onClick={() => setOpen({ caret: null, active: -1 })}
        onBlur={(event) => {
          setOpen(undefined);
          rest.onBlur?.(event);
        }}
        onChange={({ target }) => {
          setOpen({ caret: target.selectionStart ?? 0, active: -1 });
          onChange(target.value);
        }}
        onKeyDown={(event) => {
          const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
          const chosen = shown[open?.active ?? -1];
          if (step) {
            const active = Math.max(0, Math.min((open?.active ?? -1) + step, shown.length - 1));
            setOpen({ caret: open?.caret ?? null, active });
          } else if (event.key === "Enter" && chosen) {
            pick(chosen);
          } else if (event.key === "Escape" && shown.length > 0) {
            setOpen(undefined);
          } else {
            return rest.onKeyDown?.(event);
          }
          event.preventDefault();
        }}
      />
      {shown.length > 0 && (
        <ul
          ref={list}
          id={id}
          role="listbox"
          className="suggestions"
          onMouseDown={(event) => event.preventDefault()}
        >
          {shown.map((each, index) => (
            <li
              key={each.value}
              role="option"
              aria-selected={index === open?.active}
              onClick={() => pick(each)}
            >
              <span>{each.label ?? each.value}</span>
              <small>{each.detail}</small>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
