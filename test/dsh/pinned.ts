/** Installs the pinned release of DSH. */
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { cached } from './cache.ts'
import { dshEnvironment, NPM, run } from './run.ts'
import { wheelFor } from './wheels.ts'

const PINNED = join(import.meta.dirname, 'pinned')
const PICKER = 'dsh-host-directory-picker'

export const PINNED_VERSION = '0.2.1-rc.2'

/**
 * Resolves with the `node_modules` that holds DSH. It comes as one executable in a Python wheel, and its web profile
 * does not start from there, so it is unpacked.
 */
export async function installPinned(): Promise<string> {
  const entry = await cached(`dsh-${PINNED_VERSION}`, async draft => {
    const { executable, programs, sandbox } = wheelFor(`${process.platform}-${process.arch}`)
    const python = await findPython()
    console.error(`Installing DSH ${PINNED_VERSION} into .cache. This happens once.`)
    const scratch = join(draft, 'scratch')
    const modules = join(draft, 'node_modules')
    const runtime = await fetchWheel(python, scratch)
    await unpack(join(runtime, executable), join(scratch, 'home'), modules)

    // The packages lack their programs, and one of them a package that it imports.
    for (const { from, to } of programs) copyProgram(join(runtime, from), join(modules, to))
    if (sandbox) {
      await run([...NPM, 'install', '--prefix', scratch, '--ignore-scripts', '--no-audit', `${sandbox}@0.1.2`])
      copyProgram(
        join(scratch, 'node_modules', sandbox, 'bin/landlock-run'),
        join(modules, sandbox, 'bin/landlock-run'),
      )
    }
    // A copy, since Windows lets only some users make a link.
    const nested = join(modules, '@deepseek-ai/dsh/node_modules/@deepseek-ai')
    fs.cpSync(join(nested, `${PICKER}-browse/node_modules/@deepseek-ai`, PICKER), join(nested, PICKER), {
      recursive: true,
    })
    fs.rmSync(scratch, { recursive: true })
  })
  return join(entry, 'node_modules')
}

async function findPython(): Promise<string> {
  const check = 'import pip, sys; assert sys.version_info >= (3, 10)'
  return Promise.any(['python3', 'python'].map(python => run([python, '-c', check]).then(() => python))).catch(
    cause => {
      throw new Error('its wheel needs Python 3.10 or newer, with pip', { cause })
    },
  )
}

/** Resolves with the wheel's `runtime` folder. */
async function fetchWheel(python: string, target: string): Promise<string> {
  await run([
    python,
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
  return join(target, 'deepseek_harness_runtime/runtime')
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
