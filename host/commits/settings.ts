/** What we need to know of the user's git configuration. */
import type { UsersGit } from './git.ts'

export interface Settings {
  signs: boolean
  /** The program that makes OpenPGP signatures. */
  gpg: string
  /** The commands that clean a file on its way into git, by their keys, such as `filter.lfs.process`. */
  filters: Record<string, string>
  /** The name that a new repository's branch would get. */
  firstBranch?: string
}

const KEYS = String.raw`^(commit\.gpgsign|gpg\.(openpgp\.)?program|init\.defaultbranch|filter\..*\.(clean|process)|hook\..*\.command)$`

/** Also turns off the hooks that newer gits take from the configuration, and not from the hooks' folder. */
export async function applySettings(git: UsersGit): Promise<Settings> {
  const listed = (await git.find(['config', '-z', '--get-regexp', KEYS])).toString().split('\0').slice(0, -1)
  // A key without a value is true.
  const values = new Map(
    listed.map(field => /^([^\n]*)(?:\n(.*))?$/s.exec(field)!).map(([, key, value = 'true']) => [key!, value]),
  )
  for (const key of values.keys()) if (key.startsWith('hook.')) git.config[key.replace(/command$/, 'enabled')] = 'false'
  return {
    signs: !/^(?:false|no|off|0|)$/i.test(values.get('commit.gpgsign') ?? ''),
    gpg: [...values].findLast(([key]) => key.startsWith('gpg.'))?.[1] ?? 'gpg',
    filters: Object.fromEntries([...values].filter(([key, command]) => key.startsWith('filter.') && command !== '')),
    firstBranch: values.get('init.defaultbranch'),
  }
}
