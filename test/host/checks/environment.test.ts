// Which `.venv` a check gets.
import { execFileSync } from 'node:child_process'
import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { environmentOf } from '../../../host/checks/environment.ts'
import { project } from '../checkpoints/project.ts'

const WORKTREE = '.agents/worktrees/a'
const SITE = '.venv/lib/python3.12/site-packages'
const venv = (folder = '.') => ({ [`${folder}/.venv/bin/python`]: '', [`${folder}/.venv/Scripts/python.exe`]: '' })
const installed = editable => ({ [`${SITE}/a-1.dist-info/direct_url.json`]: `{"dir_info": {"editable": ${editable}}}` })

test.each([
  ['the project’s', venv(), '.', '.'],
  ['the project’s, from a folder below', venv(), 'api/src', '.'],
  ['the nearest', { ...venv(), ...venv('api') }, 'api/src', 'api'],
  ['none from outside the checkout', venv('..'), '.', undefined],
  ['none that is only a file', { '.venv': 'name' }, '.', undefined],
  ['a worktree’s own', { ...venv(), ...venv(WORKTREE) }, WORKTREE, WORKTREE],
  ['the main checkout’s, from a worktree', { ...venv(), ...installed(false) }, WORKTREE, '.'],
  ['that of the same folder there', venv('api'), `${WORKTREE}/api/src`, 'api'],
  ['none that would import the main checkout’s code', { ...venv(), ...installed(true) }, WORKTREE, undefined],
  ['nor one that does so in the old way', { ...venv(), [`${SITE}/a.egg-link`]: '' }, WORKTREE, undefined],
  ['an editable one in its own checkout', { ...venv(), ...installed(true) }, '.', '.'],
])('%s', (_, files, folder, expected) => {
  const { directory, at, write } = project({ 'api/src/a.py': '' })
  execFileSync('git', ['worktree', 'add', '--quiet', '--detach', WORKTREE], { cwd: directory })
  write(files)
  const { env, programs } = environmentOf({ directory: at(folder), project: directory })
  const found = expected && join(directory, expected, '.venv')
  expect(env).toEqual({ CI: 'true', VIRTUAL_ENV: found })
  expect(programs).toBe(found && join(found, process.platform === 'win32' ? 'Scripts' : 'bin'))
})

test('outside git the search ends at the project', () => {
  const { directory, at, write } = project({ a: '' })
  rmSync(at('.git'), { recursive: true })
  write(venv())
  mkdirSync(at('below'))
  const venvFor = root => environmentOf({ directory: at('below'), project: root }).env.VIRTUAL_ENV
  expect([venvFor(directory), venvFor(at('below'))]).toEqual([at('.venv'), undefined])
})
