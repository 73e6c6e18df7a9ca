import assert from "node:assert/strict"
import { readFileSync } from "node:fs"
import { test } from "node:test"
import ts from "typescript"

// TypeScript follows imports into excluded files, so checking is switched on file by file.
test("every script that is not excluded has its types checked", () => {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile)
  const { fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, ".")
  assert.ok(fileNames.length)
  for (const name of fileNames) assert.ok(readFileSync(name, "utf8").startsWith("// @ts-check\n"), name)
})
