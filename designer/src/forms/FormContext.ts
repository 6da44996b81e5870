import { createContext, useContext } from "react";
import type { Field } from "../api/tasks";
import type { Syntax } from "../document/drawing";

/** What the controls of one step's form can offer. */
export interface FormFacts {
  syntax: Syntax;
  /** Of the rows that the step works on, and those with its info streams' too. */
  mainFields: Field[];
  fields: Field[];
  steps: string[];
  variables: string[];
  /** The step's own connection, if it has one. */
  connection: string;
  tables: string[];
  columns: string[];
  /** Connects, to learn the tables and columns. */
  wantTables: () => void;
}

export const FormContext = createContext<FormFacts>({
  syntax: "yaml",
  mainFields: [],
  fields: [],
  steps: [],
  variables: [],
  connection: "",
  tables: [],
  columns: [],
  wantTables: () => undefined,
});

export const useForm = () => useContext(FormContext);
