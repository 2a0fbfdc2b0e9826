/** Which DSH this run uses. Importing this installs it if need be, and ends the process if there is none. */
import { join, resolve } from 'node:path'
import { chooseRelease, type Release } from './choose-release.ts'
import { installPinned, PINNED_VERSION } from './pinned.ts'
import { CACHE, dshEnvironment, run } from './run.ts'

/** A path is resolved here because DSH runs in another directory. */
const named = /[\\/]/.test(process.env.DSH_BIN ?? '')
  ? resolve(process.env.INIT_CWD ?? '.', process.env.DSH_BIN!)
  : process.env.DSH_BIN || undefined

async function installed(bin: string): Promise<Release> {
  const command = /\.[cm]?js$/.test(bin) ? [process.execPath, bin] : [bin]
  const version = (await run([...command, '--version'], { env: dshEnvironment(CACHE) })).trim()
  // Test workers inherit the choice, so that they do not try the wheel again.
  process.env.DSH_BIN = bin
  return { version, command }
}

async function pinned(): Promise<Release> {
  const bin = join(await installPinned(), '@deepseek-ai/dsh/lib/bin.js')
  return { version: PINNED_VERSION, command: [process.execPath, bin] }
}

export const { version: DSH_VERSION, command: DSH_COMMAND } = await chooseRelease({ named, pinned, installed }).catch(
  (error: Error) => {
    console.error(error.message)
    process.exit(1)
  },
)

/** The user's own DSH, if that runs in place of the pinned one. */
export const DSH_BIN = process.env.DSH_BIN || undefined
