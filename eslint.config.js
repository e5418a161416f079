import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", ".venv"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] },
  },
  {
    files: ["peers/**", "tests/**", "games/*/tests/**"],
    languageOptions: { globals: globals.node },
  },
];
