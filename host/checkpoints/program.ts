/** Makes sure that there is a git which we can run, before anything runs it. */
import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { Unkept } from './unkept.ts'

/** The tests pass on this one. Git 2.17 takes a repository with no commit for a plain folder. */
const OLDEST = { major: 2, minor: 24 }

/** Without the developer tools, this is a stub that opens their installer. */
const MAC_STUB = '/usr/bin/git'

async function isMacStub(path: string): Promise<boolean> {
  if (process.platform !== 'darwin') return false
  const candidates = path.split(delimiter).map(folder => join(folder, 'git'))
  if (candidates.find(file => existsSync(file)) !== MAC_STUB) return false
  // It names the selected folder also after an upgrade of macOS has emptied that.
  return promisify(execFile)('/usr/bin/xcode-select', ['-p']).then(
    ({ stdout }) => !existsSync(join(stdout.trim(), 'usr', 'bin', 'git')),
    () => true,
  )
}

/** The `PATH` on which a usable git was last found. A failure is not remembered, since the user may install one. */
let usable: string | undefined

export async function requireGit(version: () => Promise<string>): Promise<void> {
  const { PATH = '' } = process.env
  if (usable === PATH) return
  if (await isMacStub(PATH)) throw new Unkept({ reason: 'no-git' })
  const [major = 0, minor = 0] = (await version()).match(/\d+/g)?.map(Number) ?? []
  if (major < OLDEST.major || (major === OLDEST.major && minor < OLDEST.minor)) {
    throw new Unkept({ reason: 'old-git', detail: `${OLDEST.major}.${OLDEST.minor}` })
  }
  usable = PATH
}
