/** Lets GnuPG sign in the sandbox. Git's other ways to sign write only to the temporary folder, and need no help. */
import { writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import type { UsersGit } from './git.ts'
import type { Settings } from './settings.ts'

/**
 * GnuPG fails if it cannot put a lock beside the user's keys, although signing only reads them. Git passes no options
 * to it, so a script takes its place. Returns the settings that name the script.
 */
export function signingConfig(git: UsersGit, { gpg }: Settings): Record<string, string> {
  if (!/^gpg2?(?:\.exe)?$/i.test(basename(gpg))) return {}
  const program = gpg.replace(/^~(?=\/)/, homedir).replaceAll("'", String.raw`'\''`)
  const script = join(git.newFolder(), 'gpg')
  writeFileSync(script, `#!/bin/sh\nexec '${program}' --lock-never "$@"\n`, { flag: 'wx', mode: 0o700 })
  return { 'gpg.program': script }
}
