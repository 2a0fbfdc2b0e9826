// The oldest Node that the package admits has everything that its code may use.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }

/** The first Node with all of an edition's built-ins. `tsc` refuses those of a later edition than its `lib`. */
const FIRST_NODE = { ES2023: 20, ES2024: 22, ES2025: 24 }

test('`engines` admits no Node that lacks a built-in which the type check allows', () => {
  const [, edition] = /"lib": \["(\w+)"/.exec(readFileSync('tsconfig.json', 'utf8'))
  const [oldest] = /\d+/.exec(manifest.engines.node)
  expect(Number(oldest)).toBeGreaterThanOrEqual(FIRST_NODE[edition])
})
