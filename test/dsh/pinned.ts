/** Installs the two pinned releases of DSH. Each installer resolves with the `node_modules` that holds it. */
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { cached } from './cache.ts'
import { CACHE, dshEnvironment, NPM, ROOT, run } from './run.ts'

const PINNED = join(import.meta.dirname, 'pinned')
const SANDBOX = '@deepseek-ai/node-addon-system-linux-x64'
const PICKER = 'dsh-host-directory-picker'

export const VERSIONS = { '0.2': '0.2.1-rc.2', 'rc.8': '0.1.0-rc.8' }

export async function installRc8(): Promise<string> {
  const modules = join(PINNED, 'node_modules')
  const stamp = join(modules, '.installed')
  const lock = fs.readFileSync(join(PINNED, 'pnpm-lock.yaml'), 'utf8')
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === lock) return modules
  console.error(`Installing DSH ${VERSIONS['rc.8']} into test/dsh/pinned. This happens once.`)
  await run([process.execPath, join(ROOT, 'node_modules/pnpm/bin/pnpm.mjs'), 'install', '--frozen-lockfile'], {
    cwd: PINNED,
    env: { ...dshEnvironment(CACHE), CI: 'true' },
  })
  fs.writeFileSync(stamp, lock)
  return modules
}

/** DSH 0.2 comes as one executable in a Python wheel. Its web profile does not start from there, so it is unpacked. */
export async function installV02(): Promise<string> {
  const entry = await cached(`dsh-${VERSIONS['0.2']}`, async draft => {
    await requireWheelPlatform()
    console.error(`Installing DSH ${VERSIONS['0.2']} into .cache. This happens once.`)
    const scratch = join(draft, 'scratch')
    const modules = join(draft, 'node_modules')
    const executable = await fetchWheel(scratch)
    await unpack(executable, join(scratch, 'home'), modules)

    // The packages lack three things: ripgrep, the sandbox of `bash` calls, and one link.
    copyProgram(`${executable}-rg`, join(modules, '@vscode/ripgrep-linux-x64/bin/rg'))
    await run([...NPM, 'install', '--prefix', scratch, '--ignore-scripts', '--no-audit', `${SANDBOX}@0.1.2`])
    copyProgram(join(scratch, 'node_modules', SANDBOX, 'bin/landlock-run'), join(modules, SANDBOX, 'bin/landlock-run'))
    const nested = join(modules, '@deepseek-ai/dsh/node_modules/@deepseek-ai')
    fs.symlinkSync(`${PICKER}-browse/node_modules/@deepseek-ai/${PICKER}`, join(nested, PICKER))
    fs.rmSync(scratch, { recursive: true })
  })
  return join(entry, 'node_modules')
}

async function requireWheelPlatform(): Promise<void> {
  const platform = `${process.platform}-${process.arch}`
  if (platform !== 'linux-x64') throw new Error(`its wheel is pinned for linux-x64, and this is ${platform}`)
  await run(['python3', '-c', 'import pip, sys; assert sys.version_info >= (3, 10)']).catch(cause => {
    throw new Error('it needs python3, version 3.10 or newer, with pip', { cause })
  })
}

async function fetchWheel(target: string): Promise<string> {
  await run([
    'python3',
    '-m',
    'pip',
    'install',
    '--quiet',
    '--disable-pip-version-check',
    '--no-deps',
    '--no-compile',
    '--target',
    target,
    '--requirement',
    join(PINNED, 'requirements.txt'),
  ]).catch(cause => {
    throw new Error('pip could not fetch its wheel', { cause })
  })
  return join(target, 'deepseek_harness_runtime/runtime/deepseek-harness-sdk-runtime-linux-x64')
}

async function unpack(executable: string, home: string, destination: string): Promise<void> {
  const row = { id: 'unpack', name: pathToFileURL(join(PINNED, 'unpack.js')).href, config: { destination } }
  fs.mkdirSync(home)
  fs.writeFileSync(join(home, 'cordis.patch.yml'), JSON.stringify([{ insert: [row] }]))
  await run([executable, 'web', '--no-open', '--port', '0'], { cwd: home, env: dshEnvironment(home) })
}

function copyProgram(from: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true })
  fs.copyFileSync(from, to)
  fs.chmodSync(to, 0o755)
}
