/**
 * The few settings of the user's git that decide which files a checkpoint holds. Only git can follow all includes, so
 * `git config` reads them. It runs nothing that they name.
 */
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { gitConfig } from './git.ts'
import { contentOf, type Repository } from './repository.ts'
import { Unkept } from './unkept.ts'

export interface Settings {
  excludesFile: string
  ignoreCase: boolean
  sparseCheckout: boolean
  /** Those that decide whether a file differs from the index, as `key=value`. None of them names a program. */
  comparing: string[]
}

const COMPARING = /^core\.(?:autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode)$/

interface Entry {
  file?: string
  /** In lower case, but for a subsection. */
  key: string
  /** Absent where the key stands alone, which means true. */
  value?: string
}

const userHome = (): string => process.env.HOME || homedir()
const inUserFolder = (name: string): string =>
  join(process.env.XDG_CONFIG_HOME || join(userHome(), '.config'), 'git', name)

/** The files that git looks for, whether or not they are there. */
function usualFiles({ gitDirectory, commonDirectory }: Repository): string[] {
  const { GIT_CONFIG_SYSTEM = '/etc/gitconfig', GIT_CONFIG_GLOBAL = join(userHome(), '.gitconfig') } = process.env
  const own = [join(commonDirectory, 'config'), join(gitDirectory, 'config.worktree')]
  return [GIT_CONFIG_SYSTEM, inUserFolder('config'), GIT_CONFIG_GLOBAL, ...own]
}

function entriesIn(listed: string): Entry[] {
  return Array.from(listed.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g), ([, origin, key, value]) => ({
    file: /^file:(.*)/s.exec(origin!)?.[1],
    key: key!,
    value,
  }))
}

const expanded = (path: string): string => path.replace(/^:\(optional\)/, '').replace(/^~(?=\/)/, userHome)

/** The files that these entries came from, and those that could add to them. */
function filesBehind(entries: Entry[], { gitDirectory }: Repository): string[] {
  return entries.flatMap(({ file, key, value = '' }) => {
    if (file === undefined) return []
    if (!/^include(?:if\..*)?\.path$/.test(key)) return file
    const branch = key.startsWith('includeif.onbranch:') ? ['HEAD', 'reftable/tables.list'] : []
    return [file, resolve(dirname(file), expanded(value)), ...branch.map(name => join(gitDirectory, name))]
  })
}

/** Git passes over a file that it cannot read, and so do we. */
export function contentIfReadable(file: string): string {
  try {
    return contentOf(file).toString('latin1')
  } catch {
    return ''
  }
}

const textsOf = (files: string[]): string => JSON.stringify(files.map(file => [file, contentIfReadable(file)]))

/** One repository's settings. Git is asked again only when one of the files behind them has changed. */
export class Configuration {
  readonly #store: string
  #last: { settings: Settings; files: string[]; texts: string } | undefined

  constructor(store: string) {
    this.#store = store
  }

  /** While an executor has the configuration broken, the last settings hold. */
  async of(repository: Repository): Promise<Settings> {
    const known = this.#last
    const texts = textsOf([...new Set([...usualFiles(repository), ...(known?.files ?? [])])])
    if (known?.texts === texts) return known.settings
    try {
      // With the texts from before git read them, a change in between is noticed the next time.
      this.#last = { ...(await this.#read(repository)), texts }
      return this.#last.settings
    } catch (error) {
      if (known && !(error instanceof Unkept)) return known.settings
      throw error
    }
  }

  async #read(repository: Repository): Promise<{ settings: Settings; files: string[] }> {
    const ask = (...args: string[]): Promise<string> => gitConfig(this.#store, repository.gitDirectory, args)
    const entries = entriesIn(await ask('--list', '--includes', '--show-origin', '-z'))
    const entryOf = (name: string): Entry | undefined => entries.findLast(({ key }) => key === name)
    const isOn = (entry?: Entry): boolean => !!entry && !/^(?:false|no|off|0+|)$/i.test(entry.value ?? 'true')

    let excludesFile = expanded(entryOf('core.excludesfile')?.value ?? inUserFolder('ignore'))
    // Only git knows another user's home, and where it is installed.
    if (/^[~%]/.test(excludesFile)) excludesFile = (await ask('--path', '-z', 'core.excludesFile')).slice(0, -1)
    const settings = {
      excludesFile: resolve(repository.top, excludesFile),
      ignoreCase: isOn(entryOf('core.ignorecase')),
      sparseCheckout: isOn(entryOf('core.sparsecheckout')),
      comparing: entries.filter(({ key }) => COMPARING.test(key)).map(({ key, value = 'true' }) => `${key}=${value}`),
    }
    return { settings, files: filesBehind(entries, repository) }
  }
}
