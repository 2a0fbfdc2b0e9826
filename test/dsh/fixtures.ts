import { test as base, expect } from '@playwright/test'
import { DEFAULT_SETTINGS, type Settings } from '../../host/contract/settings.ts'
import { App, type Language } from './app.ts'
import { type Dsh, type DshOptions, startDsh } from './dsh.ts'
import type { ScriptedModel } from './model.ts'
import type { Session } from './session.ts'

interface TestFixtures {
  /** The browser's language, which DSH follows. For the theme and the size, use `colorScheme` and `viewport`. */
  language: Language
  /** The worker's DSH, running, with nothing scripted or recorded. A test that changes a setting puts it back. */
  dsh: Dsh
  /** Starts a DSH for this test alone. */
  ownDsh(options?: DshOptions): Promise<Dsh>
  model: ScriptedModel
  /** A blank session in a workspace of its own. */
  session: Session
  /** The test fails if the page throws. */
  app: App
  /** Changes Great Plan's settings. Afterwards they are reset, however they were changed. */
  settings(change: Partial<Settings>): Promise<void>
  /** As `dsh.fault`. Afterwards the faults are cleared. */
  fault(name: string, where?: object): Promise<void>
}

interface WorkerFixtures {
  /** Files that set this get a DSH of their own. */
  dshOptions: DshOptions
  sharedDsh(): Promise<Dsh>
}

/** DSH's page loads slowly with this many workspaces, so the next test gets a new DSH. */
const CROWDED = 20

export const test = base.extend<TestFixtures, WorkerFixtures>({
  dshOptions: [{}, { scope: 'worker', option: true }],
  language: ['en', { option: true }],

  sharedDsh: [
    async ({ dshOptions }, use) => {
      const start = () => startDsh(dshOptions)
      let dsh = await start()
      await use(async () => {
        if (dsh.running && dsh.workspaces < CROWDED) return dsh
        await dsh.dispose()
        return (dsh = await start())
      })
      await dsh.dispose()
    },
    { scope: 'worker', timeout: 600_000 },
  ],

  dsh: async ({ sharedDsh }, use, testInfo) => {
    const dsh = await sharedDsh()
    dsh.model.reset()
    await use(dsh)
    if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach('DSH output', { body: dsh.output })
  },

  ownDsh: async ({}, use) => {
    const started: Dsh[] = []
    await use(async options => {
      started.push(await startDsh(options))
      return started.at(-1)!
    })
    for (const dsh of started) await dsh.dispose()
  },

  model: ({ dsh }, use) => use(dsh.model),
  session: async ({ dsh }, use) => use(await dsh.session()),
  locale: ({ language }, use) => use(language === 'zh' ? 'zh-CN' : 'en-US'),

  settings: async ({ dsh }, use) => {
    await use(change => dsh.api.get('settings.update', change))
    await dsh.api.get('settings.update', DEFAULT_SETTINGS)
  },

  fault: async ({ dsh }, use) => {
    await use((name, where) => dsh.fault(name, where))
    if (dsh.running) await dsh.fault('clear')
  },

  app: async ({ page, language }, use) => {
    const errors: string[] = []
    page.on('pageerror', error => errors.push(error.stack ?? error.message))
    await use(new App(page, language))
    expect(errors).toEqual([])
  },
})

export { expect }
