import js from "@eslint/js"
import globals from "globals"
import { readFileSync } from "node:fs"

// The scripts that the type check leaves out are left out here too. Every new file gets both checks.
const { exclude } = JSON.parse(readFileSync(new URL("tsconfig.json", import.meta.url), "utf8"))

export default [
  { ignores: [".venv/", "build/", "dist/", ...exclude] },
  js.configs.recommended,
  { files: ["pages/**/*.js", "milcore/**/*.js", "tests/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["*.js", "tests/**/*.js"], languageOptions: { globals: globals.node } },
]
