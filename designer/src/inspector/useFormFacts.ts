import { useState } from "react";
import { task } from "../api/tasks";
import { useLoad } from "../api/useLoad";
import type { ElementType, Role } from "../catalog/catalog";
import { useCheck } from "../checking/useCheck";
import { useInputFields } from "../checking/useInputFields";
import type { Element, Values } from "../document/drawing";
import { useEdit } from "../document/store";
import { textOf } from "../document/values";
import type { FormFacts } from "../forms/FormContext";

const TYPING_DELAY_MS = 300;

export function textWithRole(type: ElementType | undefined, values: Values, role: Role): string {
  return textOf(values[type?.options.find((spec) => spec.role === role)?.key ?? ""]);
}

/** Such as "sales.orders"; empty for a step without a table. */
export function tableOf(type: ElementType | undefined, values: Values): string {
  const [schema, table] = [
    textWithRole(type, values, "schema"),
    textWithRole(type, values, "table"),
  ];
  return schema && table ? `${schema}.${table}` : table;
}

export function useFormFacts(element: Element, type: ElementType | undefined): FormFacts {
  const edit = useEdit();
  const { main, all } = useInputFields(element);
  const variables = useCheck((check) => check.variables);
  const [wantsTables, setWantsTables] = useState(false);
  const connection = textWithRole(type, element.options ?? {}, "connection");
  const table = tableOf(type, element.options ?? {});
  const tables =
    useLoad(
      wantsTables && connection ? connection : null,
      (signal) => task("tables", { edit, connection }, { signal }),
      TYPING_DELAY_MS,
    ).value?.tables ?? [];
  const shapes = useLoad(tables.includes(table) ? `${connection} ${table}` : null, (signal) =>
    task("columns", { edit, connection, tables: [table] }, { signal }),
  );
  return {
    syntax: edit.syntax,
    mainFields: main,
    fields: all,
    steps: edit.drawing.elements.filter((each) => each !== element).map(({ name }) => name),
    variables,
    connection,
    tables,
    columns: shapes.value?.[0]?.columns.map(({ name }) => name) ?? [],
    wantTables: () => setWantsTables(true),
  };
}
