import { type Field, task } from "../api/tasks";
import { useLoad } from "../api/useLoad";
import type { Element } from "../document/drawing";
import { endsOf, kindOf } from "../document/hops";
import { rowsSignature } from "../document/signature";
import { useEdit } from "../document/store";
import { useCheck } from "./useCheck";

export interface InputFields {
  /** Of the rows that the step works on. */
  main: Field[];
  /** With those of its info streams. */
  all: Field[];
}

const remembered = new Map<string, Field[]>();

/** The fields that reach a step. Where only a run can tell, it previews one row of the step before. */
export function useInputFields(element: Element): InputFields {
  const edit = useEdit();
  const { drawing } = edit;
  const { hops, signature } = useCheck();
  const inputs = drawing.hops
    .filter((hop) => hop.to === element.id && hop.enabled && drawing.kind === "transformation")
    .map((hop) => {
      const [{ name, id }] = endsOf(drawing, hop);
      const checked = hops.find(({ from, to }) => from === name && to === element.name)?.fields;
      const key = edit.path + rowsSignature(drawing, id);
      return { name, key, checked, isInfo: kindOf(drawing, hop).style === "info" };
    });
  const unknown = inputs.filter(({ checked, key }) => !checked && !remembered.has(key));
  const key = signature && unknown.length > 0 ? unknown.map(({ key }) => key).join() : null;
  useLoad(key, async (signal) => {
    for (const { name, key } of unknown) {
      const { fields } = await task("preview", { edit, step: name, rows: 1 }, { signal });
      remembered.set(key, fields);
    }
  });
  const fieldsOf = (input: (typeof inputs)[number]) =>
    input.checked ?? remembered.get(input.key) ?? [];
  const main = inputs.find(({ isInfo }) => !isInfo);
  const byName = new Map(inputs.flatMap(fieldsOf).map((field) => [field.name, field]));
  return { main: main ? fieldsOf(main) : [...byName.values()], all: [...byName.values()] };
}
