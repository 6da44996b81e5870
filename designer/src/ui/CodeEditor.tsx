import {
  autocompletion,
  closeBrackets,
  type Completion,
  type CompletionContext,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { sql } from "@codemirror/lang-sql";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useEffect, useEffectEvent, useRef } from "react";

interface Props {
  label: string;
  language: "sql" | "javascript" | "text";
  value: string;
  /** Offered as one types: names such as fields and tables, and variables after "${". */
  words?: string[];
  variables?: string[];
  onChange: (value: string) => void;
  onFocus?: () => void;
}

const LANGUAGES = { sql: () => sql({ upperCaseKeywords: true }), javascript, text: () => [] };
const fromOutside = Annotation.define<true>();

function completions(context: CompletionContext, words: string[], variables: string[]) {
  const variable = context.matchBefore(/\$\{[\w.]*/);
  if (variable) {
    const close = context.state.sliceDoc(context.pos, context.pos + 1) === "}" ? "" : "}";
    const options = variables.map((label): Completion => ({
      label,
      apply: label + close,
      boost: 9,
    }));
    return { from: variable.from + 2, options };
  }
  const word = context.matchBefore(/\w+/);
  if (!word && !context.explicit) return null;
  return { from: word?.from ?? context.pos, options: words.map((label) => ({ label, boost: 1 })) };
}

export function CodeEditor({
  label,
  language,
  value,
  words = [],
  variables = [],
  onChange,
  onFocus,
}: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const complete = useEffectEvent((context: CompletionContext) =>
    completions(context, words, variables),
  );
  useEffect(() => {
    const data = [{ autocomplete: (context: CompletionContext) => complete(context) }];
    const editor = new EditorView({
      parent: host.current ?? undefined,
      extensions: [
        LANGUAGES[language](),
        language === "text" ? [] : [lineNumbers(), closeBrackets(), bracketMatching()],
        history(),
        autocompletion({ icons: false }),
        EditorState.languageData.of(() => data),
        // Ctrl+Enter is the preview's.
        keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
        syntaxHighlighting(classHighlighter),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          const isOwn = transactions.some((each) => !each.annotation(fromOutside));
          if (docChanged && isOwn) changed(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [language, label]);
  useEffect(() => {
    const doc = view.current?.state.doc;
    if (!doc || doc.toString() === value.replace(/\r\n?/g, "\n")) return;
    const changes = { from: 0, to: doc.length, insert: value };
    view.current?.dispatch({ changes, annotations: fromOutside.of(true) });
  }, [value, language, label]);
  return <div ref={host} className={`code-editor ${language}`} onFocus={onFocus} />;
}
