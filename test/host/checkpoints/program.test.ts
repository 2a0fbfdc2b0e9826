// The git program as other machines have it.
import { execFile, spawn } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { writeFiles } from '../../dsh/tree.ts'
import { project } from './project.ts'

vi.mock(import('node:child_process'), async original => {
  const real = await original()
  return { ...real, spawn: vi.fn(real.spawn), execFile: vi.fn() }
})
vi.mock(import('node:fs'), async original => {
  const real = await original()
  return { ...real, existsSync: vi.fn(real.existsSync) }
})
afterEach(() => {
  vi.resetAllMocks()
  vi.unstubAllEnvs()
  vi.unstubAllGlobals()
})

const { PATH } = process.env

/** Puts a git first on the path that runs this line before the real one. */
function wrapGit(scratch, line) {
  fs.writeFileSync(join(scratch, 'git'), `#!/bin/sh\n${line}\nPATH='${PATH}' exec git "$@"\n`, { mode: 0o755 })
  vi.stubEnv('PATH', `${scratch}:${PATH}`)
}

test('a git that is too old is named as the reason, until a newer one is installed', async () => {
  const { scratch, directory, checkpoints } = project()
  wrapGit(scratch, 'echo git version 2.9.5.windows.1; exit')
  await expect(checkpoints.take(directory)).rejects.toMatchObject({ gap: { reason: 'old-git', detail: '2.24' } })
  wrapGit(scratch, '')
  await expect(checkpoints.take(directory)).resolves.toMatch(/^\w{40}$/)
})

test("a git that finds the user's home by itself, as on Windows, gets none of the configuration there", async () => {
  const { scratch, directory, checkpoints, write, around } = project({ a: '1\n' })
  writeFiles(scratch, { '.config/git/attributes': '* binary\n', '.gitconfig': '[diff]\nexternal = false\n' })
  wrapGit(scratch, `export HOME="\${HOME:-${scratch}}"`)
  const [change] = await checkpoints.reader.compare(directory, [await around(() => write({ a: '2\n' }))])
  expect(change.binary).toBe(false)
  expect(`${await checkpoints.reader.patch(directory, change.before, change.after)}`).toContain('+2')
})

test.each([
  ['none are selected', done => done(new Error('xcode-select: error'))],
  ['their folder is empty', done => done(null, { stdout: '/emptied\n' })],
])("a Mac's stub, which would offer to install the developer tools, is not run if %s", async (_, answer) => {
  const { scratch, directory, checkpoints } = project()
  const exists = fs.existsSync.getMockImplementation()
  fs.existsSync.mockImplementation(file => file === '/usr/bin/git' || exists(file))
  vi.stubGlobal('process', Object.create(process, { platform: { value: 'darwin' } }))
  vi.stubEnv('PATH', `${scratch}:/usr/bin:${PATH}`)
  execFile.mockImplementation((_file, _args, done) => answer(done))
  await expect(checkpoints.take(directory)).rejects.toMatchObject({ gap: { reason: 'no-git' } })
  expect(spawn).not.toHaveBeenCalled()

  execFile.mockImplementation((_file, _args, done) => done(null, { stdout: '/\n' }))
  await expect(checkpoints.take(directory)).resolves.toMatch(/^\w{40}$/)
})
