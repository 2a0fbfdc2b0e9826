/**
 * Runs the `git` program on a store of ours, where it sees no project's repository and nobody's configuration. Only
 * `gitConfig` reads those.
 */
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { requireGit } from './program.ts'
import { Unkept } from './unkept.ts'

/** A named pipe in the place of a `.gitignore` or of an included file would hold git for ever. */
const TIMEOUT_MS = { store: 600_000, config: 30_000 }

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

interface Call {
  env: NodeJS.ProcessEnv
  timeoutMs: number
  input?: Input
}

/** Without a `HOME`, git on Windows would find the user's configuration through `USERPROFILE`, which Node adds. */
function onStore(store: string, input?: Input): Call {
  const { PATH, SystemRoot } = process.env
  return { env: { PATH, SystemRoot, HOME: store, GIT_DIR: store, ...ENVIRONMENT }, timeoutMs: TIMEOUT_MS.store, input }
}

async function* output(store: string, args: string[], { env, timeoutMs, input }: Call): AsyncGenerator<Buffer> {
  const child = spawn('git', args, {
    cwd: store,
    env,
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    windowsHide: true,
  })
  let said = ''
  const ended = new Promise<Error | undefined>(resolve => {
    const missing = (): Unkept => new Unkept({ reason: existsSync(store) ? 'no-git' : 'cleared' })
    child.on('error', error => resolve(isMissing(error) ? missing() : error))
    child.on('close', (code, signal) =>
      resolve(code === 0 ? undefined : new Error(`git: ${said.trim() || signal || code}`)),
    )
  })
  // With no file descriptors left, the child has no streams, and only its error says why.
  if (!child.stderr) throw await ended
  child.stderr.on('data', chunk => (said += chunk))
  const timer = setTimeout(() => child.kill(), timeoutMs).unref()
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

async function whole(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = []
  for await (const chunk of stream) chunks.push(chunk)
  return Buffer.concat(chunks)
}

async function* checkedOutput(store: string, args: string[], call: Call): AsyncGenerator<Buffer> {
  await requireGit(async () => (await whole(output(store, ['--version'], onStore(store)))).toString())
  yield* output(store, args, call)
}

export const gitStream = (store: string, args: string[], input?: Input): AsyncGenerator<Buffer> =>
  checkedOutput(store, args, onStore(store, input))

export const git = (store: string, args: string[], input?: Input): Promise<Buffer> =>
  whole(gitStream(store, args, input))

/** Reads the configuration as the user's git would in that repository. */
export async function gitConfig(store: string, gitDirectory: string, args: string[]): Promise<string> {
  const env = { ...process.env, GIT_DIR: gitDirectory, GIT_COMMON_DIR: undefined, GIT_CONFIG: undefined }
  return (await whole(checkedOutput(store, ['config', ...args], { env, timeoutMs: TIMEOUT_MS.config }))).toString()
}

/** The fields of `-z` output, a character for each byte. */
export const fieldsOf = (listed: Buffer): string[] => listed.toString('latin1').split('\0').slice(0, -1)

/** Also where a file, or a link that leads to itself, has taken the place of its folder. */
export const isMissing = (error: unknown): boolean =>
  ['ENOENT', 'ENOTDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')

export const isDenied = (error: unknown): boolean =>
  ['EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')
