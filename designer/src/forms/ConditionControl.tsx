import { Plus, X } from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/Button";
import { CodeEditor } from "../ui/CodeEditor";
import { Segmented } from "../ui/Segmented";
import { Suggest } from "../ui/Suggest";
import {
  hasOperand,
  operandFor,
  parseRules,
  quoteName,
  type Rule,
  shownOperand,
  spellRules,
  TESTS,
} from "./condition";
import { useForm } from "./FormContext";
import { fieldSuggestions } from "./suggestions";

interface RuleProps {
  rule: Rule;
  number: number;
  onChange: (rule: Rule) => void;
  onRemove: () => void;
}

function RuleRow({ rule, number, onChange, onRemove }: RuleProps) {
  const form = useForm();
  const fieldNamed = (name: string) => form.fields.find((field) => field.name === name);
  const isField =
    /^[\p{L}_][\p{L}\d_]*$/u.test(rule.operand) && !/^(true|false|null)$/.test(rule.operand);
  const shown = isField ? `"${rule.operand}"` : shownOperand(rule.operand);
  const set = (field: string, typed: string) =>
    onChange({ ...rule, field, operand: operandFor(typed, fieldNamed(field)) });
  return (
    <div className="rule">
      <Suggest
        label={`Field ${number}`}
        placeholder="Field"
        value={rule.field}
        suggestions={fieldSuggestions(form)}
        onChange={(field) => set(field, shown)}
      />
      <select
        aria-label={`Test ${number}`}
        value={rule.test}
        onChange={(event) => onChange({ ...rule, test: event.target.value })}
      >
        {TESTS.map((test) => (
          <option key={test}>{test}</option>
        ))}
      </select>
      <Suggest
        label={`Value ${number}`}
        placeholder={hasOperand(rule.test) ? "Value" : ""}
        disabled={!hasOperand(rule.test)}
        value={shown}
        variables={form.variables}
        suggestions={form.fields.map(({ name }) => ({
          value: `"${name}"`,
          label: name,
          detail: "field",
        }))}
        onChange={(typed) => set(rule.field, typed)}
      />
      <Button look="quiet" small icon={X} label={`Remove test ${number}`} onClick={onRemove} />
    </div>
  );
}

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** Tests to pick, or the condition's text for one with brackets, lists or mixed joins. */
export function ConditionControl({ label, value, onChange }: Props) {
  const form = useForm();
  const parsed = parseRules(value);
  const [asText, setAsText] = useState(!parsed);
  if (asText || !parsed) {
    const words = form.fields.map(({ name }) => quoteName(name));
    return (
      <div className="grid">
        <CodeEditor
          label={label}
          language="text"
          value={value}
          words={words}
          variables={form.variables}
          onChange={onChange}
        />
        <div className="row">
          <Button look="quiet" small disabled={!parsed} onClick={() => setAsText(false)}>
            Edit as tests
          </Button>
        </div>
      </div>
    );
  }
  const { join, rules } = parsed;
  const setRules = (next: Rule[]) => onChange(spellRules({ join, rules: next }));
  const added: Rule = { field: form.fields[0]?.name ?? "", test: "is not null", operand: "''" };
  return (
    <div role="group" aria-label={label} className="grid">
      {rules.map((rule, index) => (
        <RuleRow
          key={index}
          rule={rule}
          number={index + 1}
          onChange={(next) => setRules(rules.with(index, next))}
          onRemove={() => setRules(rules.toSpliced(index, 1))}
        />
      ))}
      <div className="row">
        <Button small icon={Plus} onClick={() => setRules([...rules, added])}>
          Add test
        </Button>
        {rules.length > 1 && (
          <Segmented
            label="Join"
            choices={["and", "or"]}
            value={join}
            onChange={(next) => onChange(spellRules({ join: next, rules }))}
          />
        )}
        <Button look="quiet" small onClick={() => setAsText(true)}>
          Edit as text
        </Button>
      </div>
    </div>
  );
}
