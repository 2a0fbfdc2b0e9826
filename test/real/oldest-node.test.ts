// The built package, on the oldest Node that `engines` admits.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { outline } from '../../host/outline.ts'
import manifest from '../../package.json' with { type: 'json' }
import { cached } from '../dsh/cache.ts'
import { NPM, run } from '../dsh/run.ts'
import { SAMPLES } from '../host/markdown/samples.ts'

const [OLDEST] = /\d+\.\d+\.\d+/.exec(manifest.engines.node)
const PLATFORM = `${process.platform}-${process.arch}`
/** The packages from which npm's `node` takes its binary. */
const BINARY = `node-${PLATFORM.replace('win32', 'win').replace('darwin-arm64', 'bin-$&')}`

const SCRIPT = `
  import { apply } from 'dsh-great-plan'
  import { hashPlan } from 'dsh-great-plan/client-contract'
  import { outline } from 'dsh-great-plan/outline'
  const outlines = process.argv.slice(1).map(text => outline(decodeURIComponent(text)))
  console.log(JSON.stringify({ node: process.versions.node, apply: typeof apply, hash: await hashPlan(''), outlines }))
`

test(`the public entries load and work on Node ${OLDEST}`, { timeout: 300_000 }, async () => {
  const installed = await cached(`node/${PLATFORM}-${OLDEST}`, draft =>
    run([...NPM, 'install', '--ignore-scripts', '--prefix', draft, `${BINARY}@${OLDEST}`], { cwd: draft }),
  )
  const node = join(installed, 'node_modules', BINARY, 'bin/node')
  const plans = SAMPLES.map(({ text }) => text)
  const printed = await run([node, '--input-type=module', '-e', SCRIPT, '--', ...plans.map(encodeURIComponent)])
  expect(JSON.parse(printed)).toEqual({
    node: OLDEST,
    apply: 'function',
    hash: expect.stringMatching(/^e3b0c442/),
    outlines: plans.map(plan => outline(plan)),
  })
})
