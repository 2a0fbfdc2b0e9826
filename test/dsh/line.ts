/** Which DSH this run uses. Importing this installs it if need be, so that tests can ask before they start. */
import { join, resolve } from 'node:path'
import { installRc8, installV02, VERSIONS } from './pinned.ts'
import { CACHE, dshEnvironment, run } from './run.ts'

export type Line = keyof typeof VERSIONS

interface Release {
  line: Line
  version: string
  command: string[]
}

/** The user's own DSH, in place of a pinned one. A path is resolved here because DSH runs in another directory. */
export const DSH_BIN = /[\\/]/.test(process.env.DSH_BIN ?? '')
  ? resolve(process.env.INIT_CWD ?? '.', process.env.DSH_BIN!)
  : process.env.DSH_BIN || undefined

async function own(bin: string): Promise<Release> {
  const command = /\.[cm]?js$/.test(bin) ? [process.execPath, bin] : [bin]
  const version = (await run([...command, '--version'], { env: dshEnvironment(CACHE) })).trim()
  return { line: /\b0\.1\.\d/.test(version) ? 'rc.8' : '0.2', version, command }
}

async function pinned(line: Line): Promise<Release> {
  const modules = await (line === '0.2' ? installV02() : installRc8())
  return { line, version: VERSIONS[line], command: [process.execPath, join(modules, '@deepseek-ai/dsh/lib/bin.js')] }
}

async function choose(wanted = ''): Promise<Release> {
  if (wanted && !Object.hasOwn(VERSIONS, wanted))
    throw new Error(`DSH_LINE is "${wanted}", but the lines are 0.2 and rc.8.`)
  if (DSH_BIN) {
    const release = await own(DSH_BIN)
    if (wanted && release.line !== wanted)
      throw new Error(`DSH_LINE is ${wanted}, but DSH_BIN is DSH ${release.version}.`)
    return release
  }
  if (wanted === 'rc.8') return pinned(wanted)
  return pinned('0.2').catch((cause: Error) => {
    const problem = `DSH ${VERSIONS['0.2']} cannot be installed: ${cause.message.split('\n')[0]}.`
    if (wanted) throw new Error(problem, { cause })
    console.error(`${problem} Using DSH ${VERSIONS['rc.8']}.`)
    return pinned('rc.8')
  })
}

export const {
  line: LINE,
  version: DSH_VERSION,
  command: DSH_COMMAND,
} = await choose(process.env.DSH_LINE?.trim().toLowerCase())

// Test workers inherit the choice, so a fallback is tried and announced once.
process.env.DSH_LINE = LINE

/** The value for the line that is running. */
export const byLine = <T>(values: Record<Line, T>): T => values[LINE]

/**
 * Skips the running test on a line, and prints why.
 * `runner` is Playwright's `test`, or the context that Vitest passes to a test.
 */
export function skipOn(line: Line, reason: string, runner: { skip(condition: boolean, reason: string): void }): void {
  if (line === LINE) console.log(`Skipped on ${line}: ${reason}`)
  runner.skip(line === LINE, reason)
}
