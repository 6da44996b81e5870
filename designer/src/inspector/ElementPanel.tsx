import { ArrowUpRight } from "lucide-react";
import { goInto } from "../app/route";
import { nounFor, typeOf } from "../catalog/catalog";
import { titleOf } from "../catalog/titles";
import { TypeIcon } from "../catalog/TypeIcon";
import { problemsOf, useCheck } from "../checking/useCheck";
import { type Element, elementNamed, type Values } from "../document/drawing";
import { renameElement } from "../document/elements";
import { setOptions } from "../document/hops";
import { change, useDrawing } from "../document/store";
import { FormContext } from "../forms/FormContext";
import { OptionsForm } from "../forms/OptionsForm";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { toast } from "../ui/toasts";
import { DdlTool } from "./DdlTool";
import { ElementSettings } from "./ElementSettings";
import { Panel } from "./Panel";
import { TextFileTool } from "./TextFileTool";
import { useFormFacts } from "./useFormFacts";

function NameField({ element }: { element: Element }) {
  const drawing = useDrawing();
  const rename = (input: HTMLInputElement) => {
    const name = input.value.trim();
    const isTaken = (elementNamed(drawing, name)?.name ?? element.name) !== element.name;
    if (isTaken) toast(`Another ${nounFor(drawing.kind)} is named “${name}”`, "warning");
    if (isTaken || name === "") input.value = element.name;
    else if (input.value !== element.name) change((now) => renameElement(now, element.name, name));
  };
  return (
    <input
      key={element.name}
      className="element-name"
      aria-label={`Name of the ${nounFor(drawing.kind)}`}
      defaultValue={element.name}
      spellCheck={false}
      onBlur={({ target }) => rename(target)}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
    />
  );
}

export function ElementPanel({ element }: { element: Element }) {
  const { kind } = useDrawing();
  const type = typeOf(kind, element);
  const facts = useFormFacts(element, type);
  const { problems, calls } = useCheck();
  const called = calls.find(({ from }) => from === element.name)?.path;
  const values = element.options ?? {};
  const set = (options: Values, key: string) =>
    change((now) => setOptions(now, element, options), `${element.id} ${key}`);
  const heading = (
    <>
      <TypeIcon type={type} size={34} />
      <div className="grow two-lines">
        <NameField element={element} />
        <small>{type ? `${titleOf(type.name)} · ${type.family}` : element.type}</small>
      </div>
    </>
  );
  const own = problemsOf(problems, element.name);
  return (
    <Panel heading={heading}>
      <FormContext value={facts}>
        <div className="inspector-form">
          <p className="muted">
            <Prose
              text={
                type?.summary ??
                `decant does not have this kind of ${nounFor(kind)}. Saving keeps all of its settings as they are.`
              }
            />
          </p>
          {called && (
            <Button icon={ArrowUpRight} onClick={() => goInto(called)}>
              Open {called}
            </Button>
          )}
          {type && (
            <>
              <OptionsForm specs={type.options} values={values} onChange={set} />
              <DdlTool type={type} values={values} />
            </>
          )}
          <ElementSettings element={element} />
        </div>
        {type && <TextFileTool type={type} values={values} onChange={set} />}
        {own.length > 0 && (
          <div className="inspector-problems">
            {own.map((problem, index) => (
              <Problem key={index} problem={problem} />
            ))}
          </div>
        )}
      </FormContext>
    </Panel>
  );
}
