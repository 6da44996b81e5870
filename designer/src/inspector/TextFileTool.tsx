import { WandSparkles } from "lucide-react";
import { type FieldGuess, task } from "../api/tasks";
import { useAction } from "../api/useAction";
import { useLoad } from "../api/useLoad";
import type { ElementType, OptionSpec } from "../catalog/catalog";
import type { Values } from "../document/drawing";
import { currentEdit } from "../document/store";
import { isOn, itemsOf, textOf, valueOf, withValue } from "../document/values";
import { Button } from "../ui/Button";
import { counted } from "../ui/format";
import { Problem } from "../ui/Notice";
import { toast } from "../ui/toasts";

const LINES_SHOWN = 30;
const TYPING_DELAY_MS = 250;

interface Props {
  type: ElementType;
  values: Values;
  onChange: (values: Values, key: string) => void;
}

/** The first file that a step names, in an option or in a list of them. */
function pathIn(specs: OptionSpec[], values: Values): string {
  const spec = specs.find(({ role, items }) => role === "path" || items[0]?.role === "path");
  if (!spec) return "";
  return spec.kind === "list"
    ? pathIn(spec.items, itemsOf(values[spec.key])[0] ?? {})
    : textOf(values[spec.key]);
}

function itemFor(guess: FieldGuess, specs: OptionSpec[]): Values {
  const guessed: Values = guess;
  return specs.reduce<Values>((item, spec) => {
    const text = textOf(guessed[spec.key]);
    return text ? withValue(item, spec, text) : item;
  }, {});
}

/** Marks the separators and the line ends, which are otherwise hard to see. */
function SampleLine({ line, separator }: { line: string; separator: string }) {
  const end = /\r?\n$|\r$/.exec(line)?.[0] ?? "";
  const text = line.slice(0, line.length - end.length);
  return (
    <div>
      {(separator ? text.split(separator) : [text]).map((part, index) => (
        <span key={index}>
          {index > 0 && <mark>{separator.replaceAll("\t", "⇥")}</mark>}
          {part}
        </span>
      ))}
      <small>{end.replace("\r", "CR").replace("\n", "LF")}</small>
    </div>
  );
}

/** For any step that reads separated text into `fields`: the start of its file, and Get fields. */
export function TextFileTool({ type, values, onChange }: Props) {
  const specOf = (key: string) => type.options.find((spec) => spec.key === key);
  const setting = (key: string) => {
    const spec = specOf(key);
    return spec ? textOf(valueOf(spec, values)) : "";
  };
  const fields = specOf("fields");
  const readsText =
    !type.sideEffects && specOf("separator") && fields?.items.some(({ key }) => key === "type");
  const file = {
    path: readsText ? pathIn(type.options, values) : "",
    charset: setting("encoding"),
  };
  const sample = useLoad(
    file.path ? JSON.stringify(file) : null,
    (signal) => task("sample", { ...file, edit: currentEdit() }, { signal }),
    TYPING_DELAY_MS,
  );
  const { busy, error, attempt } = useAction();
  if (!fields || !file.path) return null;

  const separator = setting("separator");
  const getFields = async () => {
    const dialect = {
      separator,
      quote: setting("quote"),
      header: isOn(setting("header")),
      skipLines: setting("skip_lines"),
    };
    const guesses = await task("fields", { ...file, ...dialect, edit: currentEdit() });
    onChange(
      { ...values, fields: guesses.map((guess) => itemFor(guess, fields.items)) },
      "get fields",
    );
    const grid = () => document.querySelector(".inspector [role=group][aria-label=Fields]");
    requestAnimationFrame(() => grid()?.scrollIntoView({ block: "nearest" }));
    toast(`Found ${counted(guesses.length, "field")}`);
    for (const { name, doubt } of guesses)
      if (doubt) toast(`${name} stays a string: ${doubt}`, "warning");
  };
  const lines = sample.value?.match(/[^\r\n]*(\r\n|\r|\n)|[^\r\n]+/g)?.slice(0, LINES_SHOWN) ?? [];
  return (
    <section className="text-sample" aria-label="Sample">
      <div className="row">
        <b className="grow">Start of the file</b>
        <Button
          small
          icon={WandSparkles}
          busy={busy}
          disabled={!sample.value}
          onClick={() => attempt(getFields)}
        >
          Get fields
        </Button>
      </div>
      <Problem problem={error ?? sample.error} />
      {!sample.error && (
        <pre>
          {lines.map((line, index) => (
            <SampleLine key={index} line={line} separator={separator} />
          ))}
          {sample.value === "" && <small>The file is empty.</small>}
        </pre>
      )}
    </section>
  );
}
