import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { App } from '../dsh/app.ts'
import type { Dsh } from '../dsh/dsh.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { dshPlugin, pack } from '../dsh/install.ts'
import { ROOT, run } from '../dsh/run.ts'
import { DONE } from '../dsh/script.ts'
import { ROUTES } from '../dsh/choices.ts'
import { readings } from '../dsh/compaction-settings.ts'
import { expectRanOnce } from '../dsh/outcome.ts'

test.describe.configure({ timeout: 600_000 })

let outside: string
test.beforeEach(() => {
  outside = fs.mkdtempSync(join(tmpdir(), 'great-plan-outside-'))
})
test.afterEach(() => fs.rmSync(outside, { recursive: true }))

async function expectWorking(dsh: Dsh, app: App): Promise<void> {
  await dsh.restart()
  const session = await dsh.session()
  await session.plan()
  await app.openDialog(session)
  await app.button('execute').click()
  await expectRanOnce(session)
}

test('the tarball installs outside the checkout and runs a plan', async ({ app, ownDsh }) => {
  const tarball = join(outside, 'dsh-great-plan.tgz')
  fs.copyFileSync(await pack(), tarball)
  const dsh = await ownDsh({ greatPlan: false, instruments: false })
  await dshPlugin(dsh.home, 'add', tarball)
  await expectWorking(dsh, app)
})

test('the tarball holds only what is needed, and its exports work and type-check by themselves', async () => {
  const installed = join(outside, 'node_modules/dsh-great-plan')
  fs.mkdirSync(installed, { recursive: true })
  await run(['tar', '-xzf', await pack(), '--strip-components=1', '-C', installed])
  const needed =
    /^(package\.json|README.*\.md|LICENSE|icon\.svg|cordis\.patch\.yml|locale\/(en|zh)\.json|dist\/.*\.(js|d\.ts|md))$/
  const files = fs.globSync('**/*', { cwd: installed }).filter(file => fs.statSync(join(installed, file)).isFile())
  expect(files.filter(file => !needed.test(file))).toEqual([])
  const notices = fs.readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.md'), 'utf8')
  for (const name of ['valibot', 'i18next', '@radix-ui/react-dialog']) expect(notices).toContain(`## ${name} `)

  // DSH supplies Cordis, the one package that the declarations may name.
  fs.symlinkSync(join(ROOT, 'node_modules/@deepseek-ai'), join(outside, 'node_modules/@deepseek-ai'))
  fs.writeFileSync(
    join(outside, 'consumer.mts'),
    `
    import type { apply } from 'dsh-great-plan'
    import { executeCommand } from 'dsh-great-plan/client-contract'
    import * as outline from 'dsh-great-plan/outline'
    import type { CompactionMethod } from 'dsh-great-plan/compaction'
    export type Used = [typeof apply, typeof outline, CompactionMethod['plan']]
    // @ts-expect-error A review has three parts.
    export const incomplete = () => executeCommand({ sessionId: 's' })
    console.log(executeCommand({ sessionId: 's', callId: 'c', planHash: 'h' }))
    for (const path of ['icon', 'locale/zh.json', 'client']) import.meta.resolve('dsh-great-plan/' + path)
  `,
  )
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc')
  await run([process.execPath, tsc, '--strict', '--noEmit', '--module', 'nodenext', 'consumer.mts'], { cwd: outside })
  expect(await run([process.execPath, 'consumer.mts'], { cwd: outside })).toContain('/great-plan-execute s c h')
})

test("a git URL installs after DSH's allowBuilds step and runs a plan", async ({ app, ownDsh }) => {
  const sources = await run(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'])
  for (const file of sources.split('\0').filter(file => file && fs.existsSync(join(ROOT, file)))) {
    fs.mkdirSync(dirname(join(outside, file)), { recursive: true })
    fs.copyFileSync(join(ROOT, file), join(outside, file))
  }
  const git = (...args: string[]) =>
    run(['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: outside })
  await git('init')
  await git('add', '.')
  await git('commit', '--no-gpg-sign', '--message', 'Snapshot')

  const dsh = await ownDsh({ greatPlan: false, instruments: false })
  const url = `git+${pathToFileURL(outside)}`
  const refused = await dshPlugin(dsh.home, 'add', url).catch((error: Error) => error.message)
  const key = refused.match(/^\s+(dsh-great-plan@\S+): true$/m)?.[1]
  expect(key, refused).toBeDefined()
  fs.appendFileSync(join(dsh.home, 'profiles/web/pnpm-workspace.yaml'), `\nallowBuilds:\n  ${key}: true\n`)
  await dshPlugin(dsh.home, 'add', url)
  await expectWorking(dsh, app)
})

test("after a crash and the plugin's removal every session opens, goes on and compacts", async ({ app, ownDsh }) => {
  const dsh = await ownDsh()
  const sessions = []
  for (const route of Object.values(ROUTES)) {
    const source = await dsh.session()
    const review = await source.plan({ steps: readings(9, 6000) })
    const { sessionId } = await dsh.api.get('execute', { ...route, review, note: 'A note.' })
    await expectRanOnce(source, sessionId)
    if (route === ROUTES.instant)
      expect(source.log().some(event => event.type === 'user/message' && event.surfaceOp?.op)).toBe(true)
    sessions.push(...(sessionId === source.id ? [source] : [source, source.sibling(sessionId)]))
  }
  await dsh.stop('SIGKILL')
  await dshPlugin(dsh.home, 'remove', 'dsh-great-plan')
  await dsh.start()
  await expect(dsh.api.ask('settings')).rejects.toThrow('HTTP 40')

  await app.open(sessions.at(-1)!)
  await expect(app.page.getByText(DONE)).toBeVisible()
  for (const session of sessions) {
    const before = session.requests().at(-1)!.messages
    dsh.model.queue({ sessionId: session.id }, { text: 'Still here.' })
    await session.chat('Are you there?')
    await session.idle()
    expect(session.requests().at(-1)!.messages.slice(0, before.length)).toEqual(before)
    expect(await session.command('/compact')).toMatchObject({ kind: 'success' })
  }
})
