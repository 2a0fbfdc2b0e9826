/** Runs the `git` program on a store of ours. It never sees a project's repository, nor anybody's configuration. */
import { execFile, spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, rename, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { promisify } from 'node:util'
import { Unkept } from './unkept.ts'

/** A named pipe in the place of a `.gitignore` would hold git for ever. */
const TIMEOUT_MS = 600_000

const CONFIG = `[core]
repositoryformatversion = 0
compression = 1
bigFileThreshold = 16m
protectNTFS = false
protectHFS = false
[fastimport]
unpackLimit = 0
[gc]
auto = 0
`

const ENVIRONMENT = {
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_ATTR_NOSYSTEM: '1',
  LC_ALL: 'C',
}

export async function createStore(store: string): Promise<void> {
  await Promise.all(['objects', 'refs'].map(name => mkdir(join(store, name), { recursive: true, mode: 0o700 })))
  for (const [name, text] of Object.entries({ config: CONFIG, HEAD: 'ref: refs/heads/none\n' })) {
    await replaceFile(join(store, name), text)
  }
}

/** Whoever reads it meanwhile, or after a crash, gets the old one or the new one. */
async function replaceFile(file: string, content: string | Buffer): Promise<void> {
  await writeFile(`${file}.new`, content)
  await rename(`${file}.new`, file)
}

type Input = Iterable<string | Buffer> | AsyncIterable<string | Buffer>

/** With no `HOME`, git finds no configuration, ignore file or attributes of the user's. */
export async function* gitStream(store: string, args: string[], input?: Input): AsyncGenerator<Buffer> {
  const { PATH, SystemRoot } = process.env
  const child = spawn('git', args, {
    cwd: store,
    env: { PATH, SystemRoot, GIT_DIR: store, ...ENVIRONMENT },
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    windowsHide: true,
  })
  const timer = setTimeout(() => child.kill(), TIMEOUT_MS).unref()
  let said = ''
  child.stderr!.on('data', chunk => (said += chunk))
  const ended = new Promise<Error | undefined>(resolve => {
    const missing = (): Unkept => new Unkept({ reason: existsSync(store) ? 'no-git' : 'cleared' })
    child.on('error', error => resolve(isMissing(error) ? missing() : error))
    child.on('close', (code, signal) =>
      resolve(code === 0 ? undefined : new Error(`git: ${said.trim() || signal || code}`)),
    )
  })
  const fed = input && pipeline(input, child.stdin!).catch((error: NodeJS.ErrnoException) => error)
  try {
    yield* child.stdout!
    const [failure, unfed] = await Promise.all([ended, fed])
    // Input that breaks off makes git fail, and git's failure breaks off the input.
    const isCause = unfed && !['EPIPE', 'ERR_STREAM_PREMATURE_CLOSE'].includes(unfed.code ?? '')
    if (failure) throw isCause && child.pid ? unfed : failure
  } finally {
    clearTimeout(timer)
    child.kill()
  }
}

export async function git(store: string, args: string[], input?: Input): Promise<Buffer> {
  const chunks: Buffer[] = []
  for await (const chunk of gitStream(store, args, input)) chunks.push(chunk)
  return Buffer.concat(chunks)
}

/** The fields of `-z` output, a character for each byte. */
export const fieldsOf = (output: Buffer): string[] => output.toString('latin1').split('\0').slice(0, -1)

/** Also where a file, or a link that leads to itself, has taken the place of its folder. */
export const isMissing = (error: unknown): boolean =>
  ['ENOENT', 'ENOTDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')

export const isDenied = (error: unknown): boolean =>
  ['EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')

/** The one thing that is asked of the user's own configuration. */
export async function globalIgnoreFile(store: string): Promise<string> {
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore')
  const { stdout } = await promisify(execFile)('git', ['config', '--path', '--default', usual, 'core.excludesFile'], {
    cwd: store,
    env: { ...process.env, GIT_DIR: store },
    windowsHide: true,
  }).catch((error: unknown) => Promise.reject(isMissing(error) ? new Unkept({ reason: 'no-git' }) : error))
  return stdout.replace(/\n$/, '')
}
