import { expect, test, vi } from 'vitest'
import { chooseRelease } from './choose-release.ts'
import { wheelFor } from './wheels.ts'

function choose({ platform = 'linux-x64', named = undefined as string | undefined, programs = {} }) {
  return chooseRelease({
    named,
    pinned: async () => ({ version: '0.2.1-rc.2', command: [wheelFor(platform).executable] }),
    installed: async bin => (programs[bin] ? { version: programs[bin], command: [bin] } : Promise.reject(new Error())),
  })
}

test.each([
  ['linux-x64', 'linux-x64'],
  ['linux-arm64', 'linux-arm64'],
  ['darwin-x64', 'macos-x64'],
  ['darwin-arm64', 'macos-arm64'],
  ['win32-x64', 'win-x64.exe'],
])('%s takes its wheel, even with a dsh on PATH', async (platform, file) => {
  const { command } = await choose({ platform, programs: { dsh: '0.2.2' } })
  expect(command).toEqual([`deepseek-harness-sdk-runtime-${file}`])
})

test('each wheel has its programs put where DSH looks for them', () => {
  const places = platform => wheelFor(platform).programs.map(({ to }) => to)
  expect(places('win32-x64')).toEqual(['@vscode/ripgrep-win32-x64/bin/rg.exe'])
  expect(places('darwin-arm64')).toEqual([
    '@vscode/ripgrep-darwin-arm64/bin/rg',
    'node-pty/prebuilds/darwin-arm64/spawn-helper',
  ])
  expect(['linux-arm64', 'darwin-x64'].map(platform => wheelFor(platform).sandbox)).toEqual([
    '@deepseek-ai/node-addon-system-linux-arm64',
    undefined,
  ])
})

test.each(['0.2.1-rc.2', '0.2.1-rc.10', '0.2.1', '0.2.3-alpha.2', 'dsh 0.2.10'])(
  'without a wheel, the dsh on PATH is taken if it is %s, and that is said',
  async version => {
    using said = vi.spyOn(console, 'error').mockImplementation(() => {})
    expect(await choose({ platform: 'freebsd-x64', programs: { dsh: version } })).toEqual({ version, command: ['dsh'] })
    expect(said.mock.calls).toEqual([[`Using DSH ${version} from PATH, since there is no wheel for freebsd-x64.`]])
  },
)

test.each([
  [undefined, '"dsh" does not run'],
  ['0.1.0-rc.8', '"dsh" is DSH 0.1.0-rc.8'],
  ['0.2.1-alpha.9', '"dsh" is DSH 0.2.1-alpha.9'],
  ['0.2.1-rc.1', '"dsh" is DSH 0.2.1-rc.1'],
])('without a wheel, and with %s on PATH, one line says what to install', async (dsh, reason) => {
  await expect(choose({ platform: 'win32-arm64', programs: { dsh } })).rejects.toHaveProperty(
    'message',
    `Install DSH 0.2.1-rc.2 or newer, so that "dsh" is on PATH: there is no wheel for win32-arm64, and ${reason}.`,
  )
})

test('DSH_BIN comes first, and nothing stands in for it', async () => {
  expect((await choose({ named: 'mine', programs: { mine: '0.2.2' } })).command).toEqual(['mine'])
  await expect(choose({ named: 'mine', programs: { mine: '0.1.0-rc.8', dsh: '0.2.2' } })).rejects.toThrow(
    'Set DSH_BIN to DSH 0.2.1-rc.2 or newer, or unset it: "mine" is DSH 0.1.0-rc.8.',
  )
})
