// Paths start at the top of the repository, where `npm run lint` runs ESLint.
import js from "@eslint/js";
import globals from "globals";

const STATIC = "linreg_core/ui/charts/static";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 120],
      "no-multi-assign": "error",
      "no-return-assign": ["error", "always"],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-void": "error",
      "no-warning-comments": ["error", { terms: ["ts-ignore", "ts-nocheck", "ts-expect-error"], location: "anywhere" }],
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  { files: ["tests/js/**"], languageOptions: { globals: globals.nodeBuiltin } },
  {
    // Code in math/ and text/ gets no browser globals, so that it runs under Node.
    files: [`${STATIC}/**`],
    ignores: [`${STATIC}/{math,text}/**`],
    languageOptions: { globals: { ...globals.browser, Plotly: "readonly" } },
  },
  {
    files: [`${STATIC}/**`],
    ignores: [`${STATIC}/platform/internals.js`],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: ":matches(Identifier.property, Identifier.key)[name=/^_|^[cdlpr]2[cdlpr]$|^pushState$/]",
          message: "Private parts of Plotly and Streamlit belong in platform/internals.js.",
        },
      ],
    },
  },
];
