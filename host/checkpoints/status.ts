/** Has git sort a repository's files into ignored ones and others, unless its last answer still holds. */
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fieldsOf, git } from './git.ts'
import { emptyFoldersIn, type Layout, layoutAfter, stillHolds } from './layout.ts'
import { type RawPath, toText } from './paths.ts'

export interface Question {
  top: string
  /** The folder to list, ending in `/`, or empty for all. */
  within: RawPath
  /** The ignore rules that are in no `.gitignore`, a character for each byte. */
  rules: string
  ignoreCase: boolean
}

/** Paths from the repository's top. A folder ends in `/`. */
export interface Status {
  files: RawPath[]
  ignored: RawPath[]
  /** The repositories in it. */
  nested: RawPath[]
  emptyFolders: RawPath[]
}

/** The store has no index, so to git every file is either untracked or ignored. */
async function ask(store: string, { top, within, rules, ignoreCase }: Question): Promise<Status> {
  const rulesFile = join(store, 'ignore')
  await writeFile(rulesFile, rules, 'latin1')
  const settings = ['-c', `core.excludesFile=${rulesFile}`, '-c', `core.ignoreCase=${ignoreCase}`]
  const options = ['-C', top, '--work-tree=.', '--no-optional-locks', '--literal-pathspecs', ...settings]
  const command = ['status', '--porcelain', '-z', '--untracked-files=all', '--ignored=matching']
  const only = within === '' ? [] : ['--', toText(within)]
  const status: Status = { files: [], ignored: [], nested: [], emptyFolders: [] }
  for (const line of fieldsOf(await git(store, [...options, ...command, ...only]))) {
    const path = line.slice(3)
    if (line.startsWith('!')) status.ignored.push(path)
    else if (path.endsWith('/')) status.nested.push(path)
    else status.files.push(path)
  }
  return status
}

export class StatusReader {
  readonly #store: string
  #last: { asked: string; status: Status; layout?: Layout } | undefined

  constructor(store: string) {
    this.#store = store
  }

  async read(question: Question): Promise<Status> {
    const asked = JSON.stringify(question)
    const last = this.#last?.asked === asked ? this.#last : undefined
    if (last?.layout && (await stillHolds(last.layout))) return last.status
    const startedAt = Date.now()
    const status = await ask(this.#store, question)
    const walk = { ...question, ...status, startedAt }
    const layout = await layoutAfter(walk, last?.layout)
    status.emptyFolders = await emptyFoldersIn(walk, layout)
    this.#last = { asked, status, layout }
    return status
  }
}
