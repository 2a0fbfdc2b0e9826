import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, delimiter, dirname, join, resolve } from 'node:path'

export const ROOT = resolve(import.meta.dirname, '../..')
const PINNED = join(import.meta.dirname, 'pinned')
const CACHE = join(ROOT, 'node_modules/.cache/great-plan')
const PNPM = join(ROOT, 'node_modules/pnpm/bin/pnpm.mjs')

/** The user's own DSH, in place of the pinned one. A path is resolved here because DSH runs in another directory. */
export const DSH_BIN = /[\\/]/.test(process.env.DSH_BIN ?? '')
  ? resolve(process.env.INIT_CWD ?? '.', process.env.DSH_BIN!)
  : process.env.DSH_BIN || undefined

export const DSH_COMMAND = DSH_BIN
  ? [...(/\.[cm]?js$/.test(DSH_BIN) ? [process.execPath] : []), DSH_BIN]
  : [process.execPath, join(PINNED, 'node_modules/@deepseek-ai/dsh/lib/bin.js')]

/** DSH looks for `pnpm` and `node` on PATH. */
export function dshEnvironment(home: string): NodeJS.ProcessEnv {
  const PATH = [dirname(process.execPath), join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter)
  return { ...process.env, PATH, DSH_HOME: home, DSH_TELEMETRY_DISABLED: '1', NO_COLOR: '1', FORCE_COLOR: undefined }
}

/** Resolves with the command's output, and rejects with it if the command fails. */
export function run([command, ...args]: string[], { cwd = ROOT, env = process.env, show = false } = {}) {
  return new Promise<string>((done, fail) => {
    const child = spawn(command!, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] })
    let output = ''
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', text => { output += text })
      if (show) stream.pipe(process.stderr)
    }
    child.on('error', cause => fail(new Error(`Could not run ${command}: ${cause.message}`, { cause })))
    child.on('close', code => code === 0
      ? done(output)
      : fail(new Error(`"${[command, ...args].join(' ')}" exited with ${code}:\n${output}`)))
  })
}

export async function installPinnedDsh(): Promise<void> {
  const stamp = join(PINNED, 'node_modules/.installed')
  const lock = fs.readFileSync(join(PINNED, 'pnpm-lock.yaml'), 'utf8')
  if (DSH_BIN || (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === lock)) return
  console.error('Installing DSH 0.1.0-rc.8 into test/dsh/pinned. This happens once and takes about a minute.')
  await run([process.execPath, PNPM, 'install', '--frozen-lockfile', '--reporter=append-only'], {
    cwd: PINNED,
    env: { ...dshEnvironment(CACHE), CI: 'true' },
    show: true,
  })
  fs.writeFileSync(stamp, lock)
}

/** Runs `dsh plugin --profile web …` on a home. */
export function dshPlugin(home: string, ...args: string[]): Promise<string> {
  return run([...DSH_COMMAND, 'plugin', '--profile', 'web', ...args], { cwd: home, env: dshEnvironment(home) })
}

/** Fills a cache entry aside and moves it into place, so that parallel runs never see half of one. */
async function cached(key: string, fill: (directory: string) => Promise<unknown>): Promise<string> {
  const entry = join(CACHE, key)
  if (fs.existsSync(entry)) return entry
  fs.mkdirSync(CACHE, { recursive: true })
  const draft = fs.mkdtempSync(`${entry}-`)
  try {
    await fill(draft)
    if (!fs.existsSync(entry)) fs.renameSync(draft, entry)
  } finally {
    fs.rmSync(draft, { recursive: true, force: true })
  }
  return entry
}

function digest(parts: (string | Buffer)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex').slice(0, 16)
}

/** The tarball that `npm pack` makes of a package as it stands. Great Plan must have been built. */
export async function pack(directory = ROOT): Promise<string> {
  const { files = ['**/*'] } = JSON.parse(fs.readFileSync(join(directory, 'package.json'), 'utf8'))
  const patterns = ['package.json', ...files.flatMap((pattern: string) => [pattern, `${pattern}/**/*`])]
  const contents = fs.globSync(patterns, { cwd: directory }).toSorted()
    .filter(file => fs.statSync(join(directory, file)).isFile())
    .flatMap(file => [file, fs.readFileSync(join(directory, file))])
  const npm = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ['npm']
  const entry = await cached(`${basename(directory)}-${digest(contents)}`, draft =>
    run([...npm, 'pack', '--ignore-scripts', '--pack-destination', draft], { cwd: directory }))
  return join(entry, fs.readdirSync(entry)[0]!)
}

/** Gives `home` a web profile with these packages (directories or tarballs), installed by DSH's own command. */
export async function installProfile(home: string, packages: string[]): Promise<void> {
  await installPinnedDsh()
  if (packages.length === 0) return
  const tarballs = await Promise.all(packages.map(path => path.endsWith('.tgz') ? path : pack(path)))
  const version = DSH_BIN ? await run([...DSH_COMMAND, '--version'], { env: dshEnvironment(home) }) : ''
  const key = digest([...DSH_COMMAND, version, ...tarballs.map(path => fs.readFileSync(path))])
  const template = await cached(`profile-${key}`, draft => dshPlugin(draft, 'add', ...tarballs))
  fs.cpSync(join(template, 'profiles/web'), join(home, 'profiles/web'), { recursive: true, verbatimSymlinks: true })
}
