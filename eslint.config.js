import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", ".venv", "js/src/turnpike.js"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] },
  },
  {
    files: ["js/**", "peers/**", "tests/**", "games/*/tests/**"],
    languageOptions: { globals: globals.node },
  },
];
