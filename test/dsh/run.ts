import { spawn } from 'node:child_process'
import { delimiter, dirname, join, resolve } from 'node:path'

export const ROOT = resolve(import.meta.dirname, '../..')
export const CACHE = join(ROOT, '.cache')
export const NPM = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ['npm']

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
      stream.setEncoding('utf8').on('data', text => {
        output += text
      })
      if (show) stream.pipe(process.stderr)
    }
    child.on('error', cause => fail(new Error(`Could not run ${command}: ${cause.message}`, { cause })))
    child.on('close', code =>
      code === 0 ? done(output) : fail(new Error(`"${[command, ...args].join(' ')}" exited with ${code}:\n${output}`)),
    )
  })
}
