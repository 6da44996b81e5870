// For the JavaScript in src/script/runtime/, which the designer's packages check too. Each file is
// the body of a function that gets `host`, `require` and `exports`.
import js from "@eslint/js";

export default [
  js.configs.recommended,
  { languageOptions: { sourceType: "commonjs", globals: { host: "readonly" } } },
];
