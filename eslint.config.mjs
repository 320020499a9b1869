import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/.*/", "_build/", "dist/", "book/_static/vendor/"] },
  js.configs.recommended,
  // A page opened from file:// cannot load modules.
  { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["book/**/*.mjs"], languageOptions: { globals: globals.browser } },
];
